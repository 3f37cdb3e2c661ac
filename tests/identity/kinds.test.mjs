// Each kind of fault with objects, for each place that an object can live in and each construct around the code.
// Node says what every program must compute.
// builds: checked
import assert from 'node:assert/strict';
import { judge } from '../random-programs/judge.mjs';
import { suite } from '../rig.mjs';

/** Two slots `A` and `B` for vectors, and what must be declared first. */
const HOMES = {
  names: ['let a = d.vec2i(), b = d.vec2i();', 'a', 'b'],
  struct: ['const body = Body();', 'body.at', 'body.to'],
  array: ['const list = Trail(), i = k % 3;', 'list[1]', 'list[i]'],
  nested: ['const crowd = Crowd(), i = k & 1;', 'crowd[i].at', 'crowd[0].at'],
  private: ['', 'cursor.$', 'spare.$.to'],
  buffer: ['const i = k % 3;', 'store.$.trail[1]', 'store.$.trail[i]'],
};

const FAULTS = {
  'write through an alias': 'let t = A; t.x += k; A.y += 1; see(t.y);',
  'rebind an alias': 'let t = A; t.x += 1; t = B; t.x += 5; t = std.add(t, t); t.y = 9; see(t.x);',
  'alias outlives its slot': 'const t = A; B = d.vec2i(k, 7); t.x += 3; see(t.x); see(t.y);',
  swap: 'const t = A; A = B; B = t; A.x += 1;',
  choice: 'const t = k > 1 ? A : B; t.x += 4; A.y += 1; see(t.y);',
  'choice of a new object': 'let t = A; if (k > 2) t = d.vec2i(5, 6); t.x += 1; A.y += 2; see(t.x + t.y);',
  copies: 'const t = std.copy(A), u = B.xy; t.x += 1; u.y += 2; A.y += 3; see(t.y + u.x);',
  'literal holds objects': 'const both = [A, B], named = { A: A }; both[k & 1].x += 2; named.A.y += 1; see(both[0].y);',
  'written parameter': 'bump(A, k); bump(B, 1);',
  'overlapping arguments': 'addTwice(A, B); addTwice(B, B);',
  'returned argument': 'lower(A, B).x += 8; see(lower(B, A).x);',
  'shell copies': 'see(bumpCopy(A).x); mirror(d.ref(B));',
  'late read of an operand': 'see(std.dot(A, bump(B, 2)));',
  'target before value': 'A.x = (B = d.vec2i(3, k)).y;',
};

const HELPERS = `const bump = (v, n) => { 'use gpu'; v.x += n; return v; };
const addTwice = (to, from) => { 'use gpu'; to.x += from.x; to.x += from.x; };
const lower = (a, b) => { 'use gpu'; if (a.y < b.y) return a; return b; };
const bumpCopy = tgpu.fn([d.vec2i], d.vec2i)((v) => { 'use gpu'; v.x += 1; return v; });
const mirror = tgpu.fn([d.ptrFn(d.vec2i)])((v) => { 'use gpu'; v.$ = v.$.yx; });
`;

const SETUP = 'A = d.vec2i(1, 2); B = d.vec2i(3, k);';
const LOOK = 'see(A.x); see(A.y); see(B.x); see(B.y);';

const SURROUNDINGS = {
  plain: (body) => body,
  loop: (body) => `for (let n = 0; n < k; n++) { ${body} }`,
  branch: (body) => `if (k !== 2) { ${body} }`,
  closure: (body) => `const act = () => { ${body} }; act(); act();`,
};

function programsOf(fault, [declarations, first, second]) {
  const place = (text) => text.replace(/(?<![.\w])[AB]\b(?!:)/g, (slot) => (slot === 'A' ? first : second));
  const main = (body) => `const f = (k) => { 'use gpu'; ${declarations} ${SETUP} ${body} ${LOOK} };\n`;
  const programs = Object.values(SURROUNDINGS).map((surround) => main(surround(fault)));
  const names = [...declarations.matchAll(/(\w+) = /g)].map(([, name]) => name).concat('k').join(', ');
  programs.push(`const act = (${names}) => { 'use gpu'; ${fault} };\n${main(`act(${names}); act(${names});`)}`);
  return programs.map((text) => HELPERS + place(text));
}

async function expectSame(programs, options) {
  const verdicts = await judge(programs, { forms: ['readable'], ...options });
  verdicts.forEach(({ kind, message }, i) => assert.equal(kind, 'same', `${message}\n${programs[i]}`));
}

const everywhere = (fault) => Object.values(HOMES).flatMap((home) => programsOf(fault, home));
const inMain = (body) => `const f = (k) => { 'use gpu'; const trail = store.$.trail; ${body} };\n`;

await suite({
  ...Object.fromEntries(Object.entries(FAULTS).map(([name, fault]) => [name, () => expectSame(everywhere(fault))])),

  'sharing with a buffer that nothing observes': () =>
    expectSame([
      'const v = d.vec2i(); v.x = k; trail[0] = v; trail[k % 3] = v;',
      'let v = d.vec2i(k, 1); trail[0] = v; v = d.vec2i(); v.x = 2; trail[1] = v;',
      'for (let i = 0; i < 3; i++) { const v = d.vec2i(); v.x = i + k; trail[i] = v; } trail[1].y = 4;',
      'const v = d.vec2i(k, 1); trail[0] = v; trail[0] = d.vec2i(); v.x = 5; see(v.x);',
      'const v = d.vec2i(k, 1); if (k > 1) { trail[0] = v; return; } v.x = 5; see(v.x);',
      'for (let i = 0; i < 3; i++) { const v = trail[i]; v.x += k; trail[i] = v; v.y += 1; }',
      `trail[0].x = 9;
       for (let j = 0; j < 2; j++) { const t = trail[j]; trail[j] = trail[j + 1]; trail[j + 1] = t; trail[j].y += k; }`,
      'const b = store.$.crowd[k & 1]; b.to = b.at; b.at = std.add(b.at, d.vec2i(1, k)); b.at.x += 1;',
    ].map(inMain)),

  'a WGSL body stores a whole struct, in place'() {
    const inNode = `(team) => {
      for (const v of [team.$.lead.at, team.$.lead.to, ...team.$.trail]) v.x = v.y = 0;
      team.$.lead.age = 0;
    }`;
    const inWgsl = "'(team) { *team = Team(); }').$uses({ Team }";
    const program = `const clear = tgpu.fn([d.ptrFn(Team)])(${inNode});\n${inMain(`
      const team = Team(), v = d.vec2i(1, 2), w = d.vec2i(3, 4);
      team.trail[k % 3] = v;
      if (k > 1) team.lead.to = w;
      clear(d.ref(team));
      see(v.y); see(w.x);`)}`;
    return expectSame([program], { distort: (text) => text.replace(inNode, () => inWgsl) });
  },

  'a sort that moves objects, and then writes them': () =>
    expectSame([inMain(`
      const list = [d.vec2i(k * 2, 0), d.vec2i(3, 1), d.vec2i(1, 2)], first = list[0];
      for (let i = 1; i < 3; i++) {
        const key = list[i];
        let j = i - 1;
        for (; j >= 0 && list[j].x > key.x; j--) list[j + 1] = list[j];
        list[j + 1] = key;
      }
      for (let i = 0; i < 3; i++) { list[i].y += i * 10; see(list[i].x); }
      see(first.y);`)]),
});
