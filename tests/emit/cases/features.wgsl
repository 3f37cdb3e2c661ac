// Extensions and storage formats are listed as the features that they need.
enable f16, subgroups, dual_source_blending;

struct Blended { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) weight: vec4f }
@group(0) @binding(0) var history: texture_storage_2d<rgba8unorm, read_write>;
@group(0) @binding(1) var mask: texture_storage_2d<r8unorm, write>;

@fragment fn blend(@location(0) tint: vec4h) -> Blended {
  var gain = 2h;
  gain *= subgroupMax(tint.w) + 0.1;
  textureStore(mask, vec2(0), textureLoad(history, vec2(1)));
  return Blended(vec4f(tint * gain + select(vec4h(1, 2, 3, 4), vec4(0.5), gain > 1)), vec4(1));
}
