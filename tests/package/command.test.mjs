// The package's command is cli/ in WebAssembly, over Node's files. It must do just what the native one does.
// builds: optimised
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DOUBLE_WGSL, kernel } from '../cli/sources.mjs';
import { compiler, execute, project, suite } from '../rig.mjs';

const PACKAGED = resolve('dist/command/main.js');

/** All that a shell line does, with `$T` as the command. */
function effectsOf(line, command) {
  const cwd = project({
    'a b/größe.ts': kernel('fill', 'amount', "import { amount } from '../linked/amount';"),
    'real/amount.ts': 'export const amount = 2;',
    'bad.ts': kernel('broken', 'missing'),
    'double.wgsl': DOUBLE_WGSL,
    'long.wgsl': `${DOUBLE_WGSL}${Array.from({ length: 4000 }, (_, i) => `@compute @workgroup_size(1) fn entry${i}() {}`).join('\n')}`,
  });
  symlinkSync(join(cwd, 'real'), join(cwd, 'linked'));
  const run = execute('bash', ['-o', 'pipefail', '-c', line], { cwd, env: { ...process.env, T: command } });
  const names = readdirSync(cwd, { recursive: true }).filter((name) => statSync(join(cwd, name)).isFile());
  const files = names.sort().map((name) => [name, readFileSync(join(cwd, name), 'utf8')]);
  return JSON.stringify({ ...run, files }).replaceAll(cwd, '.');
}

// Each with the exit status that shows that it did what it is there for.
const LINES = {
  '$T --version && $T build --help': 0,
  '$T biuld bad.ts': 2,
  '$T build "a b/größe.ts" bad.ts -o out/deep --host js --map --depfile out.d -j 2': 1,
  '$T minify - < double.wgsl': 0,
  '$T minify long.wgsl | (sleep 0.3; cat)': 0,
  '$T minify long.wgsl | true': 2,
  '$T minify double.wgsl -o /dev/full': 2,
  '$T minify double.wgsl -o double.wgsl': 2,
  '$T minify double.wgsl -o bad.ts/inside': 2,
  '$T check real absent.ts': 2,
  'script -qec "$T check bad.ts" /dev/null': 1,
};

async function watches() {
  const cwd = project({ 'main.ts': kernel('fill', '2') });
  const child = spawn(PACKAGED, ['build', 'main.ts', '--watch'], { cwd, stdio: ['ignore', 'pipe', 'ignore'], timeout: 60_000 });
  const output = child.stdout.setEncoding('utf8')[Symbol.asyncIterator]();
  try {
    assert.match((await output.next()).value, /result = 2/);
    writeFileSync(join(cwd, 'main.ts'), kernel('fill', '345'));
    assert.match((await output.next()).value, /result = 345/);
  } finally {
    child.kill('SIGINT');
  }
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
}

function matchesNative(line, status) {
  const effects = effectsOf(line, PACKAGED);
  assert.equal(JSON.parse(effects).status, status);
  assert.deepEqual(JSON.parse(effects), JSON.parse(effectsOf(line, compiler)));
}

await suite({
  ...Object.fromEntries(Object.entries(LINES).map(([line, status]) => [line, () => matchesNative(line, status)])),
  '--watch': watches,
});
