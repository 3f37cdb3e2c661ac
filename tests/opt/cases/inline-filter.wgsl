// steps: inline pipeline wgsl
// A derivative brings its function's diagnostic filter along.
@diagnostic(off, derivative_uniformity) fn slope(x: f32) -> f32 {
  return dpdx(x);
}

@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
  if x > 0 {
    return slope(x) + slope(x * x);
  }
  return 0;
}
