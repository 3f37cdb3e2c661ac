// What the plugin adds to TypeGPU: `.copy()` and the option `minify`.
import type { InitFromDeviceOptions, InitOptions, TgpuRoot } from 'typegpu';

interface Copyable {
  /** An independent copy. It exists only inside GPU functions, where the plugin supplies it. */
  copy(): this;
}

interface MinifyOption {
  /** Whether shaders are minified. The nearest setting wins: `resolve`, then `init`, then the plugin's. */
  minify?: boolean;
}

declare module 'typegpu/data' {
  interface v2f extends Copyable {}
  interface v3f extends Copyable {}
  interface v4f extends Copyable {}
  interface v2h extends Copyable {}
  interface v3h extends Copyable {}
  interface v4h extends Copyable {}
  interface v2i extends Copyable {}
  interface v3i extends Copyable {}
  interface v4i extends Copyable {}
  interface v2u extends Copyable {}
  interface v3u extends Copyable {}
  interface v4u extends Copyable {}
  interface v2b extends Copyable {}
  interface v3b extends Copyable {}
  interface v4b extends Copyable {}
  interface m2x2f extends Copyable {}
  interface m3x3f extends Copyable {}
  interface m4x4f extends Copyable {}
}

// TypeGPU exports no interface for these options, so its own files are named: where it lies beside this package, and
// where it lies inside, as in a checkout. TypeScript passes over the pair that is not there.
declare module '../../typegpu/core/root/init.js' {
  function init(options: InitOptions & MinifyOption): Promise<TgpuRoot>;
  function initFromDevice(options: InitFromDeviceOptions & MinifyOption): TgpuRoot;
}
declare module '../../typegpu/core/resolve/tgpuResolve.js' {
  interface TgpuResolveOptions extends MinifyOption {}
}
declare module '../node_modules/typegpu/core/root/init.js' {
  function init(options: InitOptions & MinifyOption): Promise<TgpuRoot>;
  function initFromDevice(options: InitFromDeviceOptions & MinifyOption): TgpuRoot;
}
declare module '../node_modules/typegpu/core/resolve/tgpuResolve.js' {
  interface TgpuResolveOptions extends MinifyOption {}
}
