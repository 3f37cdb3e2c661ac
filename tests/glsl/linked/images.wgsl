@group(0) @binding(0) var line: texture_1d<i32>;
@group(0) @binding(1) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_multisampled_2d;
@group(0) @binding(3) var cubes: texture_depth_cube_array;
@group(0) @binding(4) var video: texture_external;
@group(0) @binding(5) var near: sampler;
@group(0) @binding(6) var nearer: sampler_comparison;
@group(1) @binding(0) var picture: texture_storage_2d_array<rgba8snorm, write>;
@group(1) @binding(1) var counts: texture_storage_1d<r32uint, read_write>;
@group(1) @binding(2) var field: texture_storage_3d<rgba16float, read>;
override scale: f32;
override size = 4u;

@compute @workgroup_size(size)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = vec4f(textureLoad(line, id.x, 0)) + textureLoad(samples, id.xy, textureNumSamples(samples) - 1);
  sum += textureLoad(depths, textureDimensions(depths) / 2, 0) + textureSampleCompareLevel(cubes, nearer, sum.xyz, 1, sum.w);
  sum += textureSampleLevel(cubes, near, sum.xyz, id.z, 0) + textureGather(cubes, near, sum.xyz, 0) + textureLoad(field, id);
  sum += textureSampleBaseClampToEdge(video, near, sum.xy) + textureLoad(video, textureDimensions(video) - 1);
  textureStore(picture, id.xy, textureNumLayers(picture) - 1, sum * scale);
  textureBarrier();
  textureStore(counts, id.x, textureLoad(counts, textureDimensions(counts) - 1));
}
