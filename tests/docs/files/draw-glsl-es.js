// What an example of drawing with WebGL takes for granted.
const gl = document.createElement('canvas').getContext('webgl2');
const [position, normal, indices] = [gl.ARRAY_BUFFER, gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER].map((target) => {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, 64, gl.STATIC_DRAW);
  return buffer;
});
const inputs = { time: 0, viewProj: new Float32Array(16), model: new Float32Array(16) };
const count = 3;

// EXAMPLE

export const error = gl.getError() || null;
