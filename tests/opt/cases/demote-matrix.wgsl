// steps: promote-all fold number dead demote lower wgsl
// Inserts become stores to the very number that changes.
fn adjugate(m: mat2x2f) -> mat2x2f {
  var result = m;
  result[0][0] = m[1][1];
  result[0][1] *= -1;
  result[1][0] *= -1;
  result[1][1] = m[0][0];
  return result;
}
