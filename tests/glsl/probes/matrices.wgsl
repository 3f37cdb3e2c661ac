fn probe(i: u32) -> vec4f {
  let x = f32(i) / 16;
  var square = mat2x2f(x, 1, -2, 3 - x);
  let tall = mat2x3f(vec3f(1, x, 2), vec3f(x * x, 0, -1));
  square *= mat2x2f(0, 1, 2, 3);
  square = mat2x2f(1, 0, x, 1) * square + mat2x2f() - square * 0.5;
  var v = vec2f(x, 1);
  v *= square;
  v = square * v;
  let wide = transpose(tall);
  return vec4f(v * 0.1, determinant(square), dot(vec3f(1, 2, 3) * tall, wide[i % 3]) + (tall * wide)[2].y);
}
