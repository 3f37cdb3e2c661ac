// Draws realistic shaders three ways through OpenGL, checks that the pictures agree, and times them on the GPU.
//
//   node bench/gpu.mjs [--costs] [--save FILE]
//
// --costs times single ops instead, for the costs in src/ir/ops.def. --save keeps the program and does not run it, for
// a machine that has a GPU but no compiler.
import { copyFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { compileWithOpenGL, succeed } from '../tests/glsl/opengl.mjs';
import { project } from '../tests/rig.mjs';
import { functions } from './gpu/columns.mjs';
import { costsRow } from './gpu/costs.mjs';
import { placementRows } from './gpu/placement.mjs';

const { values: options } = parseArgs({ options: { costs: { type: 'boolean' }, save: { type: 'string' } } });

const NO_ROW = '{0}';
const tables = `static const Row PLACEMENTS[] = {${[...(options.costs ? [] : await placementRows()), NO_ROW]}};
  static const Row COSTS = ${options.costs ? costsRow() : NO_ROW};\n`;
const folder = project({ 'programs.h': functions.join('') + tables });
const program = compileWithOpenGL('bench/gpu/main.c', '-O2', `-I${folder}`, '-Itests/glsl/native');
if (options.save) copyFileSync(program, options.save);
else process.stdout.write(succeed(program, [], { timeout: 900_000 }));
process.exit(0); // Dawn would keep the process alive.
