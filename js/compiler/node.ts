// `tercet/compiler` in Node, where the library and the files come from the disk.
import { disk, nodeEngine } from '../engine/node.js';
import { platform } from './platform.js';

platform.engine = Promise.resolve(nodeEngine);
platform.disk = disk;

export * from './index.js';
