// Runs the suites, one on each core, and adds up their totals: node tests/run.mjs [TEXT…]
// With TEXT, only the suites whose path has it. `make test` builds what they need first.
//
// A suite is tests/AREA/NAME.test.mjs or NAME.test.c. It runs against the checked build, which has the sanitizers and
// the IR verifier, unless it has the line `// builds: optimised`. The suites of fixed cases run against both.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

const TIME_LIMIT = 900_000;
const FIXED_CASES = /\/(cases|traps|golden|limits|command)\.test\.mjs$/;
const SANITIZER_STATUS = 'exitcode=99'; // The default, 1, would pass for an error in the input.

const optimised = dirname(process.env.TERCET ?? 'build/tercet');
const BUILDS = { optimised, checked: join(optimised, 'checked') };
const filters = process.argv.slice(2);

function runsOf(path) {
  if (path.endsWith('.c')) {
    const program = join(BUILDS.checked, 'tests', path.slice('tests/'.length).replace(/\W/g, '_'));
    return [{ path, build: 'checked', command: [program] }];
  }
  const only = process.env.UPDATE ? 'optimised' : readFileSync(path, 'utf8').match(/^\/\/ builds: (\w+)$/m)?.[1];
  const builds = only ? [only] : FIXED_CASES.test(path) ? Object.keys(BUILDS) : ['checked'];
  return builds.map((build) => ({ path, build, command: [process.execPath, path] }));
}

function capture({ build, command: [program, ...args] }) {
  const TERCET = join(BUILDS[build], 'tercet');
  const env = { ...process.env, TERCET, ASAN_OPTIONS: SANITIZER_STATUS, UBSAN_OPTIONS: SANITIZER_STATUS };
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'], timeout: TIME_LIMIT });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ output: error.message, status: 'no start' }));
    child.on('close', (code, signal) => resolve({ output, status: signal ?? code }));
  });
}

const total = { passed: 0, failed: 0 };

/** A suite that crashes, or prints no totals, counts as one failure. */
async function judge(run) {
  const start = performance.now();
  const { output, status } = await capture(run);
  const [line, passed = 0, counted = 0] = [...output.matchAll(/^(\d+) passed, (\d+) failed$/gm)].at(-1) ?? [];
  const failed = Number(counted) || Number(status !== 0 || !Number(passed));
  total.passed += Number(passed);
  total.failed += failed;
  const seconds = `${((performance.now() - start) / 1000).toFixed(0)} s`;
  console.log(`${failed ? 'FAIL' : 'ok  '} ${run.path.padEnd(44)} ${run.build.padEnd(9)} ${`${passed}`.padStart(6)} ${seconds.padStart(6)}`);
  if (failed) console.log(`${output.replace(line, '').trimEnd()}\nexit status: ${status}`.replace(/^/gm, '     '));
}

const queue = readdirSync('tests', { recursive: true })
  .map((file) => `tests/${file}`)
  .filter((path) => /^tests\/[^/]+\/[^/]+\.test\.(c|mjs)$/.test(path))
  .filter((path) => !filters.length || filters.some((text) => path.includes(text)))
  .sort()
  .flatMap(runsOf);

await Promise.all(Array.from({ length: availableParallelism() }, async () => {
  while (queue.length) await judge(queue.shift());
}));
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exit(total.failed || !total.passed ? 1 : 0);
