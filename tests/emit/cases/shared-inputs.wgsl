// Entry points with the same inputs share a struct when minified.
struct Sprite { @location(0) corner: vec2f, @location(1) center: vec2f, @location(2) layer: u32, @location(3) depth: f32 }
struct Pixel { @location(0) uv: vec2f, @location(1) @interpolate(flat) layer: u32, @location(2) tint: vec4f }

@vertex fn near(s: Sprite) -> @builtin(position) vec4f { return vec4(s.center + s.corner, s.depth, 1); }
@vertex fn far(s: Sprite) -> @builtin(position) vec4f { return vec4(s.center - s.corner, f32(s.layer), 1); }
@vertex fn flat(s: Sprite) -> @builtin(position) vec4f { return s.corner.xyxy; }
@fragment fn tinted(p: Pixel) -> @location(0) vec4f { return p.tint * p.uv.x * f32(p.layer); }
@fragment fn faded(p: Pixel) -> @location(0) vec4f { return p.tint / p.uv.y + f32(p.layer); }
@fragment fn plain(p: Pixel) -> @location(0) vec4f { return p.uv.xyxy - p.tint * f32(p.layer); }
