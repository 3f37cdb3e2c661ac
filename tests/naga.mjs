// Runs in Deno, whose WebGPU validates with naga. Reads a JSON array of WGSL modules, and prints an array that has
// each one's error, or null.
const modules = await new Response(Deno.stdin.readable).json();
const adapter = await navigator.gpu.requestAdapter();
if (!adapter) throw new Error('Deno found no WebGPU adapter');
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const errors = [];
for (const code of modules) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  errors.push((await device.popErrorScope())?.message ?? null);
}
console.log(JSON.stringify(errors));
