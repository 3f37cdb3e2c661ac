// desktop only
enable clip_distances, dual_source_blending;
struct Corner {
  @invariant @builtin(position) position: vec4f,
  @builtin(clip_distances) clip: array<f32, 2>,
  @location(0) @interpolate(linear, centroid) uv: vec2f,
  @location(3) @interpolate(flat) id: u32,
  @location(1) @interpolate(perspective, sample) shade: f32,
}
struct Pixel {
  @location(0) @blend_src(0) color: vec4f,
  @location(0) @blend_src(1) weight: vec4f,
  @builtin(frag_depth) depth: f32,
  @builtin(sample_mask) mask: u32,
}

@vertex fn place(@location(2) uv: vec2f, @builtin(instance_index) id: u32) -> Corner {
  if id > 3 { return Corner(); }
  return Corner(vec4f(uv, 0, 1), array(uv.x, uv.y), uv, id, 1);
}

@fragment fn paint(@location(0) @interpolate(linear, centroid) uv: vec2f, @location(3) @interpolate(flat) id: u32,
                   @builtin(sample_index) index: u32, @builtin(sample_mask) mask: u32, @builtin(front_facing) front: bool) -> Pixel {
  return Pixel(uv.xyxy, vec4f(f32(front)), f32(index), mask & id);
}
