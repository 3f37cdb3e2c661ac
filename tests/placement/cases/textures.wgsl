const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const turn = mat2x2f(0.6, 0.1, -0.1, 0.5);

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<storage> table: array<vec4f, 5>;

struct Varyings { @builtin(position) clip: vec4f, @location(0) uv: vec2f, @location(1) height: f32, @location(2) weight: f32 }

@vertex fn vs(@builtin(vertex_index) index: u32, @location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv, textureLoad(image, vec2u(uv * 3), 0).x, table[index].y);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return vec4f(textureSample(image, linear, turn * v.uv + 0.2).xyz * normalize(table[1]).xyz, v.height * v.weight);
}
