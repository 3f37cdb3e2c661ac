// `tercet/rspack`
import { createRspackPlugin } from 'unplugin';
import type { RspackPluginInstance } from '@rspack/core';
import type { Options } from './options.js';
import { factory } from './webpack-like.js';

export type { Options };

const tercet: (options?: Options) => RspackPluginInstance = createRspackPlugin(factory);
export { tercet as default, tercet as 'module.exports' };
