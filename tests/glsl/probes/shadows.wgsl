@group(0) @binding(0) var nearer: sampler_comparison;
@group(0) @binding(1) var flat: texture_depth_2d;
@group(0) @binding(2) var layers: texture_depth_2d_array;
@group(0) @binding(3) var cube: texture_depth_cube;

fn probe(i: u32) -> vec4f {
  let uv = pixel.xy / 16 + 0.01;
  let depth = f32(i % 7) / 7 + 0.03;
  let direction = vec3f(uv - 0.3, -1);
  return vec4f(
    textureSampleCompare(flat, nearer, uv, depth) + textureSampleCompareLevel(flat, nearer, uv, depth, vec2(1, 1)) * 2,
    textureSampleCompare(layers, nearer, uv, 2, depth) + textureSampleCompareLevel(layers, nearer, uv, i % 4, depth) * 2,
    textureSampleCompare(cube, nearer, direction, depth) + textureSampleCompareLevel(cube, nearer, -direction, depth) * 2,
    textureLoad(flat, vec2u(i % 4, 1), 0));
}
