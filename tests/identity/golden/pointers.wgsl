@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;

fn pull(point: ptr<function, vec2f>, towards: vec2f) {
  (*point).x += (towards.x - (*point).x) / 2.0;
  (*point).y += (towards.y - (*point).y) / 2.0;
}

fn pull2(pair: ptr<function, array<vec2f, 2>>, index: u32, index2: u32) {
  (*pair)[index].x += ((*pair)[index2].x - (*pair)[index].x) / 2.0;
  (*pair)[index].y += ((*pair)[index2].y - (*pair)[index].y) / 2.0;
}

fn pull3(index: u32, towards: vec2f) {
  points[index].x += (towards.x - points[index].x) / 2.0;
  points[index].y += (towards.y - points[index].y) / 2.0;
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var pair = array<vec2f, 2>(points[0], points[1]);
  var centre = vec2f(0.0);
  pull(&centre, pair[0]);
  pull2(&pair, id.x, id.y);
  pull3(id.x, centre);
  pull3(id.y, pair[1]);
}
