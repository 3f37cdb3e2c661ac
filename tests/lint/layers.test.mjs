// The folder table of docs/architecture.md, as it is written there: every source file is in one of its folders, and
// includes or imports from that folder and those that the table allows it.
// builds: optimised
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { suite } from '../rig.mjs';
import { files } from './files.mjs';

const table = readFileSync('docs/architecture.md', 'utf8').match(/^\| folder \|.*\n.*\n((?:\|.*\n)+)/m)[1];
const rows = [...table.matchAll(/^\| `(.*?)` \|.*\| (.*) \|$/gm)].map(([, folder, allowed]) => ({ folder, allowed }));

/** A bare word is a folder of src/, and anything in backticks a path. */
function allowedFor(row) {
  return row.allowed.split(', ').flatMap((entry) => {
    if (entry === 'all of the above') return rows.slice(0, rows.indexOf(row)).map(({ folder }) => folder);
    return entry === 'nothing' ? [] : (entry.match(/^`(.*)`$/)?.[1] ?? `src/${entry}`);
  });
}

/** The project's own files that it names. Packages and system headers are not the table's concern. */
function dependenciesOf(file, text) {
  const named = (pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
  const headerAt = (name) => [dirname(file), 'src', 'include', 'cli'].map((folder) => join(folder, name)).find(existsSync) ?? name;
  const moduleAt = (name) => (name.startsWith('.') ? join(dirname(file), name) : name.replace('tercet', 'js'));
  return [...named(/^#include "(.*)"/gm).map(headerAt), ...named(/^(?:import|export|\}) (?:.*from )?'((?:\.+|tercet)\/.*)';$/gm).map(moduleAt)];
}

const isIn = (path, place) => `${path}/`.startsWith(`${place}/`);

function faultsOf(file, text = readFileSync(file, 'utf8')) {
  const row = rows.find(({ folder }) => isIn(file, folder));
  if (!row) return [`${file} is in no folder of the table`];
  const places = [row.folder, ...allowedFor(row)];
  return dependenciesOf(file, text).filter((path) => !places.some((place) => isIn(path, place))).map((path) => `${file} uses ${path}`);
}

await suite({
  'the table names what exists': () =>
    assert.deepEqual(rows.flatMap((row) => [row.folder, ...allowedFor(row)]).filter((path) => !existsSync(path)), []),

  'the sources keep to it'() {
    const faults = files(/^(src|cli|js|playground\/src)\/.*\.(c|h|def|ts)$/).flatMap((file) => faultsOf(file));
    assert(!faults.length, faults.join('; '));
  },

  'a breach is found'() {
    assert.deepEqual(faultsOf('src/ir/a.c', '#include "base/map.h"\n#include "../opt/opt.h"'), ['src/ir/a.c uses src/opt/opt.h']);
    assert.deepEqual(faultsOf('playground/src/a.ts', "import { b } from '../../js/engine/b.js';"), ['playground/src/a.ts uses js/engine/b.js']);
    assert.equal(faultsOf('src/new/a.c', '').length, 1);
  },
});
