// Prints src/ir/unicode.def: node scripts/unicode-table.mjs > src/ir/unicode.def
//
// WGSL's names are those of Unicode 14. Node has only its own, later, version; Perl 5.36 has that one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

const perl = (code) => execFileSync('perl', ['-MUnicode::UCD', '-e', code], { encoding: 'utf8', maxBuffer: 1 << 21 });
assert.equal(perl('print Unicode::UCD::UnicodeVersion()'), '14.0.0');
const classes = perl('print 0 + (chr() =~ /\\p{XID_Continue}/) + (chr() =~ /\\p{XID_Start}/) for 0 .. 0x10ffff');
const classOf = (code) => Number(classes[code]);

const runs = [];
for (let code = 0x80, length = 1; code <= 0x10ffff; code++, length++) {
  if (code < 0x10ffff && classOf(code + 1) === classOf(code)) continue;
  runs.push(length * 4 + classOf(code));
  length = 0;
}

console.log(`// Made by scripts/unicode-table.mjs, from Unicode 14.0. Runs of characters from U+0080 on, each as its
// length times four, plus 1 if they may continue a name, or 2 if they may also start one.
// clang-format off`);
console.log(`${runs.join(',')},`.match(/.{1,119},/g).join('\n'));
