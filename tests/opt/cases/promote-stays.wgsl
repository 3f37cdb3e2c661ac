// steps: promote-all dead ir
// What stays in memory: an array written at a run-time index, a variable whose address is passed, and a private
// variable that a callee uses. `own` and `table` do not.
@group(0) @binding(0) var<storage, read_write> out: i32;
var<private> own = 5;
var<private> lent: i32;

fn bump(p: ptr<function, i32>) {
  *p += lent;
}

@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {
  var written: array<i32, 4>;
  var table = array(out, 2);
  var passed = 1;
  own++;
  lent = own;
  written[i] = table[i];
  bump(&passed);
  out = written[0] + passed;
}
