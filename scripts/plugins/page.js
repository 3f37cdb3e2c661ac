// Runs in the page before an example does. Makes what the example shows depend on its code alone: chance is seeded,
// and time passes only when `play` says so.
(() => {
  const SIDE = 64;
  const FRAMES = 3;
  const FRAME_MS = 50;
  const MOST_INSTANCES = 8192;
  const realTimeout = setTimeout.bind(window);
  const pause = (ms) => new Promise((resolve) => realTimeout(resolve, ms));

  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  let now = 1000;
  let lastId = 0;
  const waiting = new Map();
  const later = (callback, delay) => (waiting.set(++lastId, { callback, due: now + delay }), lastId);
  performance.now = Date.now = () => now;
  window.requestAnimationFrame = (callback) => later(() => callback(now), 0);
  window.setTimeout = (callback, delay = 0) => later(callback, delay);
  window.cancelAnimationFrame = window.clearTimeout = (id) => waiting.delete(id);

  /** Has `before` see the arguments of each call of a method, and `after` its result. */
  function watch(type, method, { before, after }) {
    const original = type.prototype[method];
    type.prototype[method] = function (...args) {
      before?.(...args);
      const result = original.apply(this, args);
      after?.(result);
      return result;
    };
  }

  const devices = [];
  const pending = new Set();
  const track = (promise) => {
    pending.add(promise);
    promise.catch(() => {}).then(() => pending.delete(promise));
  };
  watch(GPU, 'requestAdapter', { after: track });
  watch(GPUAdapter, 'requestDevice', { after: (promise) => track(promise.then((device) => devices.push(device))) });
  watch(GPUBuffer, 'mapAsync', { after: track });
  watch(GPUQueue, 'onSubmittedWorkDone', { after: track });
  for (const kind of ['Compute', 'Render']) {
    watch(GPUDevice, `create${kind}PipelineAsync`, { after: track });
    watch(GPUCommandEncoder, `begin${kind}Pass`, { before: (descriptor) => delete descriptor?.timestampWrites });
  }

  // Some examples size their data by the adapter's limits.
  const lowerLimits = ({ limits }) => Object.defineProperty(limits, 'maxStorageBufferBindingSize', { value: 1 << 20 });
  watch(GPU, 'requestAdapter', { after: (promise) => promise.then(lowerLimits) });

  // A software renderer takes minutes over some crowds, so only the first of them are drawn.
  for (const method of ['draw', 'drawIndexed']) {
    const original = GPURenderPassEncoder.prototype[method];
    GPURenderPassEncoder.prototype[method] = function (count, instances = 1, ...rest) {
      original.call(this, count, Math.min(instances, MOST_INSTANCES), ...rest);
    };
  }

  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };

  // A canvas forgets what WebGPU drew once it is shown, so each draws to a texture that can be read.
  const targets = new Map();
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    const { device, format, usage, viewFormats } = this.getConfiguration();
    const { width, height } = this.canvas;
    const old = targets.get(this.canvas);
    if (old?.device === device && old.texture.width === width && old.texture.height === height) return old.texture;
    const texture = device.createTexture({ size: [width, height], format, viewFormats, usage: usage | GPUTextureUsage.COPY_SRC });
    targets.set(this.canvas, { device, texture });
    return texture;
  };

  // An example may count on elements of a page that is not at hand.
  const standIns = new Map();
  const querySelector = document.querySelector.bind(document);
  function standIn(selector) {
    const element = document.createElement(/^[a-z]+$/.test(selector) ? selector : 'div');
    element.style.cssText = `width: ${SIDE}px; height: ${SIDE}px`;
    if (selector === 'canvas') element.width = element.height = SIDE;
    standIns.set(selector, document.body.appendChild(element));
    return element;
  }
  document.querySelector = (selector) => querySelector(selector) ?? standIns.get(selector) ?? standIn(selector);
  document.getElementById = (id) => document.querySelector(`#${id}`);

  async function settle() {
    for (const device of devices) device.queue.onSubmittedWorkDone();
    do {
      await Promise.allSettled(pending);
      await pause(10);
    } while (pending.size);
  }

  async function frame() {
    now += FRAME_MS;
    for (const [id, { callback }] of [...waiting].filter(([, { due }]) => due <= now)) {
      if (waiting.delete(id)) callback();
    }
    await settle();
  }

  async function readTexture({ device, texture }) {
    const { width, height, format } = texture;
    const bytesPerRow = Math.ceil(width / 32) * 256;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = buffer.getMappedRange();
    const channels = format === 'rgba16float' ? new Float16Array(bytes).map((value) => value * 255) : new Uint8Array(bytes);
    const stride = channels.length / height;
    const image = new ImageData(width, height);
    for (let y = 0; y < height; y++) image.data.set(channels.subarray(y * stride, y * stride + width * 4), y * width * 4);
    return createImageBitmap(image);
  }

  async function picture(canvas) {
    const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d');
    const image = targets.has(canvas) ? await readTexture(targets.get(canvas)) : canvas;
    if (image.width && image.height) context.drawImage(image, 0, 0, SIDE, SIDE);
    return [...context.getImageData(0, 0, SIDE, SIDE).data];
  }

  const listener = (control) => Object.entries(control).find(([key]) => /^on.*Change$/.test(key))?.[1];
  const otherValues = ({ options, initial }) =>
    (options ?? (typeof initial === 'boolean' ? [!initial] : [])).filter((value) => value !== initial);

  /** Waits for a promise that may itself wait for a timer. */
  async function whileTimePasses(promise) {
    const isDone = promise.then(() => true);
    while (!(await Promise.race([isDone, pause(1000)]))) if (!pending.size && waiting.size) await frame();
    return promise;
  }

  async function pixelsLater() {
    for (let i = 0; i < FRAMES; i++) await frame();
    return (await Promise.all([...document.querySelectorAll('canvas')].map(picture))).flat();
  }

  async function drag(canvas) {
    for (const [type, at] of [['mousedown', 0.3], ['mousemove', 0.4], ['mousemove', 0.6], ['mouseup', 0.6]]) {
      canvas.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX: at * SIDE, clientY: at * SIDE, buttons: 1 }));
      await frame();
    }
  }

  /**
   * Loads an example, sets its exported `controls`, and gives what it shows some frames later. One that draws nothing
   * has its buttons pressed and is drawn on. Then every choice is tried for errors, without the cost of drawing.
   */
  window.play = async (url) => {
    const example = await whileTimePasses(import(url));
    const controls = Object.values(example.controls ?? {}).filter(Boolean);
    for (const control of controls) listener(control)?.(control.initial);
    await settle();
    let pixels = await pixelsLater();
    if (pixels.every((value, i) => value === pixels[i % 4])) {
      for (const control of controls) await whileTimePasses(Promise.resolve(control.onButtonClick?.()));
      for (const canvas of document.querySelectorAll('canvas')) await drag(canvas);
      pixels = await pixelsLater();
    }
    const shown = { pixels, text: document.body.innerText };

    GPUQueue.prototype.submit = () => {};
    for (const control of controls) {
      for (const value of otherValues(control)) {
        listener(control)(value);
        await frame();
      }
    }
    return shown;
  };
})();
