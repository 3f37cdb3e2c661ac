const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);

@group(0) @binding(0) var<uniform> settings: vec4f;

struct Varyings { @builtin(position) clip: vec4f, @location(0) normal: vec3f, @location(1) @interpolate(linear) screen: vec3f }

@vertex fn vs(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), normal, position);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let turned = cross(v.normal, settings.xyz);
  let mixed = turned.x + dot(v.screen, settings.wzy);
  return vec4f(normalize(turned), mixed * mixed);
}
