// How scripts/setup.sh comes by Node, on machines whose commands are stand-ins that only keep a log.
// builds: optimised
import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, project, suite } from '../rig.mjs';

const REAL = ['dirname', 'sed', 'cut', 'sh', 'dpkg', 'cp', 'mkdir'];
const PRESENT = { clang: 'echo 14', 'wasm-opt': '', npm: '', id: 'echo 0', 'dpkg-query': 'printf installed' };

/** Runs `setup.sh playground` where apt offers this version of Node, and `commands` are all that there is. */
function setUp(offered, commands) {
  const apt = { 'apt-cache': `echo '  Candidate: ${offered}'`, 'apt-get': 'case "$*" in *nodejs*) cp new-node bin/node; esac' };
  const real = REAL.map((name) => [name, `exec ${execute('sh', ['-c', `command -v ${name}`]).stdout.trim()} "$@"`]);
  const bodies = Object.entries({ ...Object.fromEntries(real), ...PRESENT, ...apt, ...commands });
  const scripts = bodies.map(([name, body]) => [`bin/${name}`, `#!/bin/sh\necho ${name} "$@" >>log\n${body}\n`]);
  const files = { ...Object.fromEntries(scripts), 'new-node': '#!/bin/sh\n', 'scripts/setup.sh': readFileSync('scripts/setup.sh') };
  const cwd = project(files);
  for (const path of Object.keys(files)) chmodSync(join(cwd, path), 0o755);
  const result = execute(join(cwd, 'scripts/setup.sh'), ['playground'], { cwd, env: { PATH: join(cwd, 'bin') } });
  const installs = readFileSync(join(cwd, 'log'), 'utf8').match(/^(apt-get install|micromamba) .*/gm) ?? [];
  return { ...result, installs: installs.join('\n') };
}

await suite({
  'a Node that is new enough stays'() {
    const { status, installs } = setUp('20.19.2', { node: '' });
    assert.deepEqual([status, installs], [0, '']);
  },

  'apt installs one that is new enough'() {
    const { status, installs } = setUp('20.19.2+dfsg-1', {});
    assert.equal(status, 0);
    assert.match(installs, /^apt-get install .* nodejs$/);
  },

  'or else micromamba does, beside an old one'() {
    const { status, installs } = setUp('18.20.4', { node: 'exit 1', micromamba: 'mkdir -p "$4/bin" && cp new-node "$4/bin/node"' });
    assert.equal(status, 0);
    assert.match(installs, /^micromamba create .*\.cache\/node/);
  },

  'or else it says what is needed, and installs nothing'() {
    const { status, stderr, installs } = setUp('18.20.4', { 'dpkg-query': '' });
    assert.deepEqual([status, installs], [1, '']);
    assert.match(stderr, /needs Node 20\.19[^]*nodejs\.org/);
  },

  'without root or sudo, it gives the command to run'() {
    assert.match(setUp('20.19.2', { id: 'echo 1000' }).stderr, /run this as root first: .*install .* nodejs/);
  },
});
