// steps: fold dead ir
// A part is read instead of the whole, unless it is written in between and its index comes later.
@group(0) @binding(0) var<storage, read_write> cells: array<vec4f, 100>;

fn narrowed(i: i32) -> vec4f {
  let all = cells;
  return all[i + 1];
}

fn read_early(i: i32) -> vec4f {
  let all = cells;
  cells[i] = vec4f();
  return all[3];
}

fn copied(i: i32) -> vec4f {
  let all = cells;
  cells[i] = vec4f();
  return all[i + 1];
}

fn vectors(v: vec3f, w: f32) -> vec3f {
  return vec4f(v, w).zyx.zyx * vec4f(v, w).w;
}
