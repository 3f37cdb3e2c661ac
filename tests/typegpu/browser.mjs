// Just enough of a browser for an app to reach the calls that make its pipelines. Nothing is fetched or shown.

const SIDE = 256;
const COUNT = 3; // What an unknown number is. A mesh of this many is a triangle.
const nothing = () => {};

/** Stands for whatever an app touches and does not depend on: it has every property, and can be called. */
export function anything(known = {}) {
  const fixed = { [Symbol.toPrimitive]: () => COUNT, [Symbol.iterator]: () => [].values(), ...known };
  return new Proxy(function () {}, {
    get: (target, key) => (key in fixed ? fixed[key] : key === 'prototype' || key === 'then' ? target[key] : anything()),
    set: (_, key, value) => Reflect.set(fixed, key, value),
    apply: () => anything(),
    construct: () => anything(),
  });
}

const sized = (known) => {
  const sides = ['width', 'height', 'clientWidth', 'clientHeight', 'videoWidth', 'videoHeight'].map((key) => [key, SIDE]);
  return anything({ ...Object.fromEntries(sides), ...known });
};

function element() {
  let configuration;
  const context = {
    configure: (given) => (configuration = given),
    getConfiguration: () => configuration,
    getCurrentTexture: () => configuration.device.createTexture({
      size: [SIDE, SIDE], format: configuration.format, usage: configuration.usage ?? GPUTextureUsage.RENDER_ATTACHMENT,
    }),
  };
  context.canvas = sized({ getContext: (kind) => (kind === 'webgpu' ? context : anything()) });
  return context.canvas;
}

/** Every adapter gives this device, which shows only the features asked for. Gives the callbacks that wait for a frame. */
export function installBrowser(device) {
  const frames = [];
  const enabled = new Set();
  async function requestDevice({ requiredFeatures = [] } = {}) {
    for (const feature of requiredFeatures) enabled.add(feature);
    return device;
  }
  const adapter = { features: device.features, limits: device.limits, info: {}, requestDevice };
  Object.defineProperty(device, 'features', { value: enabled });
  const gpu = { requestAdapter: async () => adapter, getPreferredCanvasFormat: () => 'rgba8unorm', wgslLanguageFeatures: new Set() };
  const canvas = element();
  const globals = {
    navigator: anything({ gpu, userAgent: '' }),
    document: anything({ querySelector: () => canvas, getElementById: () => canvas, createElement: element }),
    window: globalThis,
    self: globalThis,
    devicePixelRatio: 1,
    innerWidth: SIDE,
    innerHeight: SIDE,
    requestAnimationFrame: (callback) => frames.push(callback),
    createImageBitmap: async (_, size) => ({ width: size?.resizeWidth ?? SIDE, height: size?.resizeHeight ?? SIDE, close: nothing }),
    fetch: async () => anything({ ok: true, arrayBuffer: async () => new ArrayBuffer(SIDE), text: async () => '' }),
    OffscreenCanvas: function () { return element(); },
  };
  const inert = ['addEventListener', 'removeEventListener', 'cancelAnimationFrame', 'setInterval', 'matchMedia', 'getComputedStyle',
    'location', 'localStorage', 'screen', 'Image', 'ResizeObserver', 'IntersectionObserver', 'AudioContext', 'Worker', 'WebSocket',
    'XMLHttpRequest', 'ImageBitmap', 'ImageData', 'VideoFrame', 'HTMLElement', 'HTMLCanvasElement', 'HTMLImageElement', 'HTMLVideoElement'];
  for (const name of inert) globals[name] = anything({ [Symbol.hasInstance]: () => false });
  for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  device.queue.copyExternalImageToTexture = nothing;
  return frames;
}
