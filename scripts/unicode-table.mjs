// Prints src/ir/unicode.def from the Unicode data in Node: node scripts/unicode-table.mjs > src/ir/unicode.def
function classOf(code) {
  const character = String.fromCodePoint(code);
  return Number(/\p{XID_Continue}/u.test(character)) + Number(/\p{XID_Start}/u.test(character));
}

const runs = [];
for (let code = 0x80, length = 1; code <= 0x10ffff; code++, length++) {
  if (code < 0x10ffff && classOf(code + 1) === classOf(code)) continue;
  runs.push(length * 4 + classOf(code));
  length = 0;
}

console.log(`// Made by scripts/unicode-table.mjs, from Unicode ${process.versions.unicode}. Runs of characters from U+0080 on, each as its
// length times four, plus 1 if they may continue a name, or 2 if they may also start one.
// clang-format off`);
console.log(`${runs.join(',')},`.match(/.{1,119},/g).join('\n'));
