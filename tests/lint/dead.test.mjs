// Dead code that a compiler cannot see, because it looks at one file at a time. This goes by names alone, so it misses
// what shares its name with something live, but whatever it reports really is unused.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { suite } from '../rig.mjs';
import { files } from './files.mjs';

const withoutText = (code) => code.replace(/\/\/.*|\/\*[^]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])+'/g, ' ');
const read = (pattern) => files(pattern).map((file) => withoutText(readFileSync(file, 'utf8'))).join('\n');
const captured = (code, pattern) => [...code.matchAll(pattern)].map((match) => match[1]);

function counts(names) {
  const counted = new Map();
  for (const name of names) counted.set(name, (counted.get(name) ?? 0) + 1);
  return counted;
}

/** The names that occur no more often than they are declared. */
function neverMentioned(code, declared) {
  const mentions = counts(code.match(/\w+/g));
  return [...counts(declared)].filter(([name, count]) => mentions.get(name) <= count).map(([name]) => name);
}

const ENUMERATION = /\benum (?:\w+ )?\{([^}]*)\}/g;

const FINDERS = {
  // Only a declaration starts a line with a word.
  functions: (code) => neverMentioned(code, captured(code, /^(?:PRINTF_LIKE\(\d\) )?(?!typedef)\w[\w *]*[ *](?!tc_|main\b)([a-z]\w*)\(/gm)),
  macros: (code) => neverMentioned(code.replace(/^#ifndef (\w+)\n#define \1$/gm, ''), captured(code, /^#define (?!_)(\w+)[ (]/gm)),
  // An enumeration's name may be there only for the reader, where a field holds it in a byte.
  types: (code) => neverMentioned(code, captured(code.replace(ENUMERATION, 'enum'), /^(?:\}|typedef (?!enum).*) (\w+);$/gm)),

  // The first of a list may be what zeroed memory means, and a macro may paste a name together.
  enumerators(code) {
    const declared = captured(code, ENUMERATION).flatMap((list) => captured(list, /(?:,|^(?=\s*\w+ =))\s*([A-Z]\w*)(?=\s*(?:[,=]|$))/g));
    const pasted = captured(code, /(\w+)##/g);
    return neverMentioned(code, declared).filter((name) => !pasted.some((prefix) => name.startsWith(prefix)));
  },

  // Those that are only ever assigned are dead too. One that is there for its size is named `unused`, and one that
  // is passed to a macro may be read there.
  fields(code) {
    const bodies = captured(code, /^(?:typedef )?struct (?:\w+ )?\{\n([^]*?)^\}/gm).join('');
    const declared = captured(bodies.replace(/\(\*(\w+)\)\([^;]*\)/g, '$1'), /\b([a-z]\w*)(?:\[[^\]]*\])*(?: : \w+)?[,;]/g);
    const withoutWrites = code.replace(/(?<!\*[\w.>-]*)(\.|->)\w+ [|+]?= /g, ' ');
    const macros = captured(code, /^#define (\w+)\((?:.*\\\n)*.*(?:\.|->)/gm);
    const passed = macros.flatMap((macro) => captured(code, new RegExp(`\\b${macro}\\((.*)`, 'g'))).join().match(/\w+/g) ?? [];
    const readOnes = new Set(['unused', ...passed, ...captured(withoutWrites, /(?:\.|->|offsetof\(\w+, )(\w+)/g)]);
    return [...new Set(declared)].filter((name) => !readOnes.has(name));
  },
};

const SAMPLE = `
#define LIVE 1
#define DEAD_MACRO(x) x
typedef enum { ZERO, ONE, DEAD_ENUMERATOR } Kind;
typedef int DeadType;
typedef struct {
    int read, dead_field;
} Pair;
int dead_function(Pair *pair);
int dead_function(Pair *pair) {
    return pair->dead_field = pair->read + ONE + LIVE;
}
`;
const DEAD_IN_SAMPLE = { functions: 'dead_function', macros: 'DEAD_MACRO', types: 'DeadType', enumerators: 'DEAD_ENUMERATOR', fields: 'dead_field' };

const product = read(/^(src|cli|js)\/.*\.(c|h|def)$/);
await suite(Object.fromEntries(Object.entries(FINDERS).map(([kind, find]) => [kind, () => {
  assert.deepEqual(find(SAMPLE), [DEAD_IN_SAMPLE[kind]]);
  const dead = find(product);
  assert(!dead.length, `nothing uses ${dead.join(', ')}`);
}])));
