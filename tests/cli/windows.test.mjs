// The sources compile for Windows with MinGW. The library is plain C, so it is only checked; the command is built too.
// builds: optimised
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execute, scratch, suite } from '../rig.mjs';

const FLAGS = ['-std=c11', '-Wall', '-Wextra', '-Werror', '-Wno-missing-field-initializers', '-Wno-format', '-Iinclude'];
const sourcesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.c')).map((name) => join(folder, name));
const mingw = (tool, ...args) => execute(`x86_64-w64-mingw32-${tool}`, args, { timeout: 600_000 });

await suite({
  'the library'() {
    const { status, stderr } = mingw('gcc', ...FLAGS, '-fsyntax-only', '-Isrc', '-DTC_VERSION=""', ...sourcesIn('src'));
    assert.equal(status, 0, stderr);
  },

  'the command needs nothing but the library and what Windows has'() {
    const resources = join(scratch, 'resources.o');
    assert.equal(mingw('windres', 'cmake/windows.rc', resources).status, 0);
    const { stderr } = mingw('gcc', ...FLAGS, ...sourcesIn('cli'), resources, '-o', join(scratch, 'tercet.exe'));
    const missing = stderr.match(/(?<=undefined reference to `)\w+/g) ?? [];
    assert(missing.includes('tc_build'), stderr);
    assert.deepEqual(missing.filter((name) => !name.startsWith('tc_')), []);
  },
});
