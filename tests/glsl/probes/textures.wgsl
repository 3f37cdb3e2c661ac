@group(0) @binding(0) var near: sampler;
@group(0) @binding(1) var other: sampler;
@group(0) @binding(2) var flat: texture_2d<f32>;
@group(0) @binding(3) var layers: texture_2d_array<f32>;
@group(0) @binding(4) var solid: texture_3d<f32>;
@group(0) @binding(5) var cube: texture_cube<f32>;
@group(0) @binding(6) var ids: texture_2d<u32>;

fn look(image: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f { return textureSampleLevel(image, how, uv, 1); }

fn probe(i: u32) -> vec4f {
  let uv = pixel.xy / 16 + 0.01;
  let size = textureDimensions(flat, 1) + textureDimensions(layers) + textureDimensions(solid).yz + textureNumLayers(layers);
  var sum = textureSample(flat, near, uv) + look(flat, other, uv) * 2 + textureSample(flat, near, uv, vec2(1, -2)) * 3;
  sum += textureSampleBias(flat, near, uv, 5, vec2(1, 0)) * 4 + textureSampleGrad(layers, near, uv, i % 4, vec2f(1, 0), vec2f(0, 1)) * 5;
  sum += textureSample(solid, near, vec3f(uv, 0.6)) * 6 + textureSampleLevel(cube, near, vec3f(uv - 0.3, 1), 0) * 7;
  sum += textureLoad(layers, vec2u(i % 2), 3, 1) * 8 + vec4f(textureLoad(ids, vec2i(i32(i % 4), 2), 0u)) / 64;
  return sum + textureSampleBaseClampToEdge(flat, near, uv * 3 - 1) * 9 + vec4f(vec2f(size), 0, 0);
}
