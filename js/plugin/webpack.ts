// `tercet/webpack`
import { createWebpackPlugin } from 'unplugin';
import type { WebpackPluginInstance } from 'webpack';
import type { Options } from './options.js';
import { factory } from './webpack-like.js';

export type { Options };

const tercet: (options?: Options) => WebpackPluginInstance = createWebpackPlugin(factory);
export { tercet as default, tercet as 'module.exports' };
