// Paste any WGSL here. Entry points, bindings and memory layouts stay as
// they are, so the minified shader takes this one's place.

struct Settings {
  direction: vec2f,
  radius: i32,
  strength: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba8unorm, write>;

const TILE_SIZE: u32 = 8u;

fn gaussian(offset: f32, deviation: f32) -> f32 {
  let scaled = offset / deviation;
  return exp(-0.5 * scaled * scaled);
}

fn clampedTexel(position: vec2<i32>) -> vec4<f32> {
  let last = vec2<i32>(textureDimensions(source)) - vec2<i32>(1, 1);
  return textureLoad(source, clamp(position, vec2<i32>(0, 0), last), 0);
}

@compute @workgroup_size(TILE_SIZE, TILE_SIZE, 1)
fn blur(@builtin(global_invocation_id) id: vec3<u32>) {
  let centre = vec2<i32>(id.xy);
  let deviation = max(f32(settings.radius) / 2.0, 0.5);

  var total = vec4<f32>(0.0, 0.0, 0.0, 0.0);
  var totalWeight: f32 = 0.0;
  for (var i: i32 = -settings.radius; i <= settings.radius; i = i + 1) {
    let weight = gaussian(f32(i), deviation);
    let offset = vec2<i32>(settings.direction * f32(i));
    total = total + clampedTexel(centre + offset) * weight;
    totalWeight = totalWeight + weight;
  }

  let blurred = total / totalWeight;
  textureStore(destination, centre, mix(clampedTexel(centre), blurred, settings.strength));
}
