// Inputs are parameters, outputs share the author's struct, and a binding that was only mentioned stays so.
struct Varyings {
  @invariant @builtin(position) position: vec4f,
  @location(0) @interpolate(linear, centroid) uv: vec2f,
  @location(1) @interpolate(flat) layer: u32,
}
struct Targets { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

@group(0) @binding(0) var atlas: texture_2d_array<f32>;
@group(0) @binding(1) var filtering: sampler;
@group(1) @binding(0) var<storage> spare: array<f32>;
@id(3) override scale = 2.0;

fn corner(index: u32, layer: u32) -> Varyings {
  let uv = vec2(f32(index & 1), f32(index >> 1));
  return Varyings(vec4(uv * scale - 1, 0, 1), uv, layer);
}

@vertex fn first(@builtin(vertex_index) index: u32, @location(0) layer: u32) -> Varyings { return corner(index, layer); }
@vertex fn second(@builtin(vertex_index) index: u32, @location(0) unread: u32) -> Varyings { return corner(index + 1, 7); }

@fragment fn shade(@location(0) @interpolate(linear, centroid) uv: vec2f, @location(1) @interpolate(flat) layer: u32,
                   @builtin(front_facing) unread: bool) -> Targets {
  _ = &spare;
  let color = textureSample(atlas, filtering, uv, layer);
  if color.a < 0.5 { discard; }
  return Targets(color, uv.y);
}
