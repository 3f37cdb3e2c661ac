// Runs a bundled app and watches its device, in Node and in a page.

/** Gives what the app's `run` gives, its shaders, and the milliseconds until it first submits work. */
export async function observe(gpu, url, input) {
  const shaders = [];
  let firstSubmit, error;

  function watch(device) {
    const [createShaderModule, submit] = [device.createShaderModule.bind(device), device.queue.submit.bind(device.queue)];
    device.createShaderModule = (descriptor) => (shaders.push(descriptor.code), createShaderModule(descriptor));
    const { queue, destroy } = device;
    queue.submit = (commands) => ((firstSubmit ??= performance.now()), submit(commands));
    Object.defineProperty(device, 'queue', { value: queue });
    device.pushErrorScope('validation');
    device.destroy = () => (error = device.popErrorScope().finally(() => destroy.call(device)));
    return device;
  }

  // The device is made beforehand, since that takes the same time with any plugin.
  const adapter = await gpu.requestAdapter();
  const device = watch(await adapter.requestDevice());
  const ready = { features: adapter.features, limits: adapter.limits, requestDevice: async () => device };
  globalThis.navigator ??= {};
  Object.defineProperty(navigator, 'gpu', {
    value: { requestAdapter: async () => ready, getPreferredCanvasFormat: () => 'rgba8unorm' },
    configurable: true,
  });

  // What an earlier bundle left would hide what this one lacks.
  for (const name of Object.keys(globalThis)) if (/^__(TYPEGPU|tsover)_/.test(name)) delete globalThis[name];

  const start = performance.now();
  const result = await (await import(url)).run(input);
  if (await error) throw new Error((await error).message);
  return { result, shaders, startTime: firstSubmit - start };
}
