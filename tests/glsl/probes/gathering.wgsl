// desktop only
@group(0) @binding(0) var near: sampler;
@group(0) @binding(1) var nearer: sampler_comparison;
@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var depths: texture_depth_2d;

fn probe(i: u32) -> vec4f {
  let uv = pixel.xy / 16 + 0.01;
  var grid: array<array<f32, 2>, 3>;
  grid[i % 3][1] = f32(textureNumLevels(layers));
  return textureGather(2, layers, near, uv, 1) + textureGather(1, layers, near, uv, i % 4, vec2(1, 0)) * 2 +
         textureGatherCompare(depths, nearer, uv, 0.5) * 4 + textureGatherCompare(depths, nearer, uv, 0.3, vec2(0, 1)) * 8 + grid[1][i % 2];
}
