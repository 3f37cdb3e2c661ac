// Each input of shapes.mjs ends as it should, natively on a 1 MB stack and in WebAssembly, within 1 GiB.
//
//     node tests/limits/extremes.test.mjs [SECONDS [NAME]]
//
// SECONDS is the processor time that each may take. The default only tells a hang from a slow machine; `make bench`
// asks for 2.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compiler, execute, load, project, suite } from '../rig.mjs';
import { TYPESCRIPT, WGSL } from './shapes.mjs';

const [seconds = 10, wanted = ''] = process.argv.slice(2);
const { build } = await load('tercet/compiler');

function natively(file, text, options) {
  const cwd = project({ [file]: text });
  const flags = Object.entries(options).flatMap(([name, value]) => (value === true ? [`--${name}`] : [`--${name}`, value]));
  const timed = ['/usr/bin/time', '-qf', '%U %S %M', '-o', 'cost', compiler, 'build', file, '--json', '-o', 'out', ...flags];
  const { status, stdout, stderr } = execute('sh', ['-c', `ulimit -s 1024; ulimit -t ${4 * seconds}; exec "$@"`, 'sh', ...timed], { cwd });
  assert(status === 0 || status === 1, `exit status ${status}`);
  const [user, system, kilobytes] = readFileSync(join(cwd, 'cost'), 'utf8').split(' ').map(Number);
  assert(kilobytes < 1 << 20, `it took ${kilobytes} KiB`);
  const [, line, message] = stderr.match(/^[^:]*:(\d+):\d+: error: (.*)/) ?? []; // With no memory left there is no manifest.
  return { ...(stdout ? JSON.parse(stdout) : { diagnostics: [{ severity: 'error', line, message }] }), time: user + system };
}

// The library's own limit on memory holds here too.
async function inWebAssembly(file, text, options) {
  const start = process.cpuUsage();
  const result = await build(file, { files: { [file]: text }, ...options });
  const { user, system } = process.cpuUsage(start);
  return { ...result, time: (user + system) / 1e6 };
}

function judge({ message, readsHost }, { programs, diagnostics, time }) {
  const error = diagnostics.find(({ severity }) => severity === 'error');
  assert(time <= seconds, `it took ${time.toFixed(1)} s`);
  if (message) {
    assert.match(error?.message ?? 'no error', message);
    assert(error.line > 0, 'the error has no position');
  } else {
    assert.equal(error?.message, undefined);
    assert(programs.length > 0);
    if (readsHost) assert(programs[0].inputs.length + programs[0].overrides.length > 0, 'nothing is read from the app');
  }
}

// What is accepted goes on through the minifier and an emitter. The two engines share that work between them.
const ENGINES = [[natively, { minify: true, target: 'glsl' }], [inWebAssembly, {}]];

const tests = {};
for (const [file, shapes] of Object.entries({ 'main.ts': TYPESCRIPT, 'main.wgsl': WGSL }))
  for (const shape of shapes.filter(({ name }) => name.includes(wanted)))
    for (const [run, options] of ENGINES)
      tests[`${shape.name}, ${file}, ${run.name}`] = async () =>
        judge(shape, await run(file, shape.make(), shape.message ? (shape.options ?? {}) : options));
await suite(tests);
