// Inputs that are far too deep, long or large, by kind. Each is made only when it is asked for.
const DEEP = 100_000;
const LONG = 10_000; // for what is accepted, and takes time in proportion

const shapes = (makers, expectation) => Object.entries(makers).map(([name, make]) => ({ name, make, ...expectation }));
const refused = (message, makers, options) => shapes(makers, { message, options });
const accepted = (makers) => shapes(makers, {});

/** Host code that is beyond the compiler gives a value that the program reads from the app. */
const leftToTheApp = (makers) => shapes(makers, { readsHost: true });

const nest = (open, inner, close = '', depth = DEEP) => open.repeat(depth) + inner + close.repeat(depth);
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i, i + 1)).join('\n');
const list = (count, item) => Array.from({ length: count }, (_, i) => item(i)).join(', ');

// ---- TypeScript

const HEADER = `import { d, std, tgpu } from 'typegpu';
import { cpu, renderFn, vertex } from 'tercet';
const root = await tgpu.init();
const out = root.createMutable(d.f32), words = root.createMutable(d.arrayOf(d.i32, 8));
`;
const running = (body, before = '') => `${HEADER}${before}\nroot.createGuardedComputePipeline(() => { 'use gpu'; ${body} });`;
const storing = (value, before) => running(`out.$ = ${value};`, before);
const hosting = (value, before = '') => storing('d.f32(n)', `${before}\nconst n = ${value};`);
const spinning = (body) => storing('spin()', `const spin = tgpu.comptime(() => { let n = 0, last; ${body} return n; });`);
const inWgsl = (body) => storing('f()', `const f = tgpu.fn([], d.f32)\`() { ${body} }\`;`);
const drawing = (body, before = '') => `${HEADER}export let time = 1;\n${before}
  export const draw = renderFn({ p: d.vec4f })((v) => { 'use gpu'; let x = v.p.x; ${body}; return { $position: v.p, color: d.vec4f(x) }; });`;
const gpuFunctions = (count, body) =>
  `const f0 = (x: number) => { 'use gpu'; return std.sin(x); };
   ${lines(count, (i, next) => `const f${next} = (x: number) => { 'use gpu'; return ${body(`f${i}`)}; };`)}`;
const doubledSchema = (count) => `const S0 = d.f32; ${lines(count, (i, next) => `const S${next} = d.struct({ a: S${i}, b: S${i} });`)}`;
const doubledObject = (count) => `const o0 = { n: 1 }; ${lines(count, (i, next) => `const o${next} = { a: o${i}, b: o${i} };`)}`;
const doubledArray = (count) => `const o0 = [1]; ${lines(count, (i, next) => `const o${next} = [o${i}, o${i}];`)}`;

export const TYPESCRIPT = [
  ...refused(/nested too deeply/, {
    'nested parentheses': () => storing(nest('(', '1', ')')),
    'nested calls': () => storing(nest('std.abs(', '1', ')')),
    'nested indices': () => storing(nest('words.$[', '1', ']')),
    'nested arrays': () => hosting(nest('[', '1', ']')),
    'nested objects': () => hosting(nest('{a:', '1', '}')),
    'nested spreads': () => hosting(nest('[...', '[]', ']')),
    'nested prefixes': () => storing(nest('- ', '1')),
    'nested awaits': () => hosting(nest('await ', '1')),
    'nested choices': () => storing(nest('out.$ > 1 ? 1 : ', '2')),
    'nested assignments': () => running(nest('out.$ = ', '1')),
    'nested blocks': () => running(nest('{', '', '}')),
    'nested branches': () => running(nest('if (out.$ > 1) ', 'out.$++;')),
    'nested loops': () => running(nest('while (out.$ > 1) ', 'out.$--;')),
    'nested `for`s': () => running(nest('for (const i of [1]) ', 'out.$--;')),
    'nested `do`s': () => running(nest('do ', 'out.$--;', ' while (out.$ > 1);')),
    'nested switches': () => running(nest('switch (words.$[0]) { case 1: ', 'out.$++;', '}')),
    'nested `try`s': () => running(nest('try {', '', '} finally {}')),
    'nested arrows': () => hosting(nest('() => ', '1')),
    'nested methods': () => hosting(nest('{ f() { return ', '1', '} }')),
    'nested classes': () => hosting(nest('class { a = ', '1', '}')),
    'nested templates': () => hosting(nest('`${', '1', '}`')),
    'nested patterns': () => running(`const ${nest('{a:', 'a', '}')} = out;`),
    'nested types': () => running(`const a: ${nest('[', 'A', ']')} = 1;`),
    'nested conditional types': () => running(`const a: ${nest('A extends B ? C : ', 'A')} = 1;`),
    'nested WGSL': () => inWgsl(`return ${nest('(', '1', ')')};`),
  }),
  ...refused(/chain .* is too long/, {
    'a chain of sums': () => storing(nest('out.$ + ', '1')),
    'a chain of conditions': () => storing(`d.f32(${nest('out.$ > 1 && ', 'true')})`),
    'a chain of commas': () => running(nest('out.$++, ', 'out.$++')),
    'a chain of members': () => storing(`d.vec2f()${'.yx'.repeat(DEEP)}.x`),
    'a chain of method calls': () => storing(`d.vec2f()${'.add(1)'.repeat(DEEP)}.x`),
    'a chain of casts': () => storing(`1${' as number'.repeat(DEEP)}`),
    'a chain of tags': () => hosting(`f${'``'.repeat(DEEP)}`),
    'a chain of `else if`': () => running(nest('if (out.$ > 1) out.$++; else ', ';')),
  }),
  ...refused(/calls nest more than \d+ deep/, {
    'a chain of calls in sums': () => storing(`f${LONG}(out.$)`, gpuFunctions(LONG, (f) => `${f}(x) + 1`)),
    'a chain of closures': () => running(`const f0 = (x) => x; ${lines(LONG, (i, next) => `const f${next} = (x) => f${i}(x);`)} out.$ = f${LONG}(out.$);`),
    'a chain of functions': () => storing(`f${DEEP}(out.$)`, gpuFunctions(DEEP, (f) => `${f}(x)`)),
    'endless recursion through new functions': () => storing('make(0)(out.$)', "const make = tgpu.comptime((n) => (x) => { 'use gpu'; return make(n + 1)(x); });"),
  }),
  ...refused(/more than 4000000 steps/, {
    'many roots that unroll without end': () => HEADER + lines(50, () => `root.createGuardedComputePipeline(() => { 'use gpu'; ${lines(3, (i) => `for (const i${i} of tgpu.unroll(std.range(60000)))`)} out.$++; });`),
    'many cases that fall through': () => running(`switch (words.$[0]) { ${lines(DEEP / 10, (i) => `case ${i}: out.$++;`)} }`),
    'a doubling array made flat': () => hosting('o60.flat(Infinity).length + `${o60}`.length', doubledArray(60)),
    'doubling schemas that are compared': () => hosting('+d.deepEqual(S28, T28)', doubledSchema(28) + doubledSchema(28).replaceAll('S', 'T')),
    'endless recursion through a constructor': () => hosting('new A().n', 'class A { n = new A().n + new A().n }'),
    'nested unrolling': () => running(`${lines(3, (i) => `for (const i${i} of tgpu.unroll(std.range(60000)))`)} out.$++;`),
    'a doubling schema from the host': () => drawing(`x += h${'.a'.repeat(26)}`, `${doubledSchema(26)} export let h = S26();`),
  }),
  ...refused(/calls itself/, {
    'endless recursion': () => storing('f(out.$)', "const f = (x: number): number => { 'use gpu'; return f(x) + f(x); };"),
    'endless recursion through WGSL': () => storing('f()', 'const f = tgpu.fn([], d.f32)`() { return f(); }`.$uses({ get f() { return f; } });'),
  }),
  ...refused(/not a value that the GPU can hold/, {
    'a chain of objects': () => storing(`c${DEEP}`, `const c0 = 1; ${lines(DEEP, (i, next) => `const c${next} = { a: c${i} };`)}`),
    'a list built in a loop': () => storing('make()', 'const make = tgpu.comptime(() => { let o = {}; for (let i = 0; i < 40000; i++) o = { o }; return o; });'),
    'a doubling object': () => storing('o60', doubledObject(60)),
  }),
  ...refused(/cannot be indexed at run time/, {
    'a doubling array as a table': () => storing(`o26${'[words.$[0]]'.repeat(27)}`, doubledArray(26)),
  }),
  ...refused(/known at build time/, {
    'a chain of schemas': () => storing(`S${DEEP}()`, `const S0 = d.f32; ${lines(DEEP, (i, next) => `const S${next} = d.arrayOf(S${i}, 1);`)}`),
    'a chain of lazy values': () => storing(`l${DEEP}.$`, `const l0 = tgpu.lazy(() => 1); ${lines(DEEP, (i, next) => `const l${next} = tgpu.lazy(() => l${i}.$);`)}`),
  }),
  ...refused(/WGSL compilers take/, {
    'many members': () => storing('p.$.a1', `const p = tgpu.privateVar(d.struct({ ${list(DEEP, (i) => `a${i}: d.f32`)} }));`),
    'many cases': () => running(`switch (words.$[0]) { ${lines(DEEP, (i) => `case ${i}: out.$ = ${i}; break;`)} }`),
    'a long array in workgroup memory': () => storing('w.$[1]', 'const w = tgpu.workgroupVar(d.arrayOf(d.f32, 65536));'),
    'many elements': () => storing('table[words.$[0]]', `const table = [${list(DEEP, (i) => i)}];`),
  }),
  ...refused(/is not defined/, {
    'many errors': () => running(lines(DEEP, (i) => `out.$ = missing${i};`)),
    'many errors on one line': () => HEADER + lines(DEEP / 10, (i) => `root.createGuardedComputePipeline(() => { 'use gpu'; missing${i}(); });`).replaceAll('\n', ''),
    'a long name': () => running(`let ${'a'.repeat(DEEP)} = 1; ${'a'.repeat(DEEP)}++; out.$ = ${'a'.repeat(DEEP)}b;`),
  }),
  ...refused(/range is too long/, { 'endless unrolling': () => running('for (const i of tgpu.unroll(std.range(1e9))) out.$++;') }),
  ...refused(/too large or too deep/, { 'doubling calls to place': () => drawing('x += f60(time) + f60(x * time)', gpuFunctions(60, (f) => `${f}(x) + ${f}(x + 1)`)) }),
  ...refused(/cannot come from the CPU/, { 'nested loops to unroll for placement': () => drawing(`${lines(12, (i) => `for (let i${i} = 0; i${i} < 8; i${i}++)`)} x += cpu(std.sin(time + ${list(12, (i) => `i${i}`).replaceAll(',', '+')}))`) }),
  ...refused(/cannot be computed|differs on each pass/, {
    'many pins that the CPU cannot hold': () => drawing(lines(DEEP / 5, (i) => `x += cpu(x + ${i});`)),
    'many pins that a vertex cannot hold': () => drawing(`x = std.dpdx(x); ${lines(DEEP / 5, (i) => `x += vertex(x + ${i});`)}`),
    'many pins in a loop': () => drawing(`for (let i = 0; i < time; i++) { ${lines(DEEP / 5, (i) => `x += cpu(time + i + ${i});`)} }`),
  }),
  ...refused(/become overrides/, {
    'a huge hole': () => storing('h[words.$[0]]', 'export let h = d.arrayOf(d.f32, 900000000)(load());'),
    'a doubling hole': () => running('b.$ = S24(h);', `${doubledSchema(24)} const b = root.createMutable(S24); export let h = load();`),
    'many reads of a long hole': () => running(lines(LONG, () => 'out.$ += h[words.$[0]];'), 'export let h = d.arrayOf(d.f32, 10000)(load());'),
  }),
  ...refused(/MB of memory/, {
    'a file full of statements': () => hosting('1', 'x;'.repeat(300 * DEEP)),
  }),
  ...refused(/too many per-vertex values/, { 'a chain of pins': () => drawing(lines(DEEP / 5, (i) => `x += vertex(std.sin(v.p.x + ${i}));`)) }),
  ...refused(/pasted/, { 'pasted WGSL': () => storing('f()', `const f = tgpu.fn([], d.f32)\`() { return ${nest('s+', '1')}; }\`.$uses({ s: '1+'.repeat(100000) + '1' });`) }),
  ...refused(/nothing shows the type/, { 'doubling WGSL': () => storing('f()', `const s0 = '1'; ${lines(60, (i, next) => `const s${next} = \`\${s${i}}+\${s${i}}\`;`)} const f = tgpu.fn([], d.f32)\`() { return s; }\`.$uses({ s: s60 });`) }),
  ...refused(/a uniform block holds/, { 'a huge host array': () => drawing('x += h[d.u32(x)]', 'export let h = d.arrayOf(d.f32, 900000000)(load());') }),
  ...refused(/room for this many/, { 'many buffers': () => running(lines(LONG / 4, (i) => `b${i}.$++;`), lines(LONG / 4, (i) => `const b${i} = root.createMutable(d.f32);`)) }, { target: 'glsl' }),
  ...leftToTheApp({
    'a chain of variables': () => hosting(`c${DEEP}`, `let c0 = 1; ${lines(DEEP, (i, next) => `let c${next} = c${i} + 1;`)}`),
    'a chain of classes': () => hosting(`new C${LONG}().n`, `class C0 { n = 1 } ${lines(LONG, (i, next) => `class C${next} extends C${i} {}`)}`),
    'a deep list as text': () => hosting('JSON.stringify(make()).length + String(make()).length + make().flat(Infinity).length', 'function make() { let o = [1]; for (let i = 0; i < 30000; i++) o = [o]; return o; }'),
    'an endless static loop': () => spinning('for (;;) n++;'),
    'an endless loop that allocates': () => spinning('const all = []; for (;; n++) all.push(new Array(100000).fill(0));'),
    'an endless loop that copies': () => spinning("let text = ''; for (;; n++) text += 'a';"),
    'an endless loop that searches': () => spinning('const all = new Array(500000).fill(0); for (;; n++) last = all.indexOf(1);'),
    'an endless loop that searches text': () => spinning("const text = 'a'.repeat(500000), part = 'a'.repeat(250000) + 'b'; for (;; n++) last = text.includes(part);"),
    'an endless loop that measures text': () => spinning("const text = 'é'.repeat(400000); for (;; n++) last = text.length;"),
    'an endless loop of mistakes': () => spinning('for (;; n++) last = std.normalise;'),
    'an endless loop that adds keys': () => spinning('const all = {}; for (;; n++) { all[`a${n}`] = 1; last = Object.keys(all); }'),
    'an endless loop that shifts': () => spinning('const all = []; for (;; n++) all.unshift(1);'),
    'an endless loop that fills a set': () => spinning('const all = new Set(); for (;; n++) all.add(n);'),
    'an endless loop that makes schemas': () => spinning('for (;; n++) last = d.arrayOf(d.mat4x4f, 60000)();'),
    'an endless loop over a growing array': () => spinning('const all = [1]; for (const one of all) n = all.push(one);'),
    'endless recursion through a getter': () => hosting('o.n', 'const o = { get n() { return this.n + this.n; } };'),
    'a built-in function that calls itself': () => spinning('const all = []; all.push(all.some.bind(all)); n = +all[0](all[0]);'),
    'a chain of bound functions': () => spinning('let f = () => 1; for (let i = 0; i < 30000; i++) f = f.bind(null); n = f();'),
    'a chain of `comptime` functions': () => spinning('let f = () => 1; for (let i = 0; i < 30000; i++) f = tgpu.comptime(f); n = f();'),
    'a list that holds itself': () => hosting('make().flat(Infinity).length + `${make()}`.length', 'function make() { const all = [1]; all.push(all); return all; }'),
    'a doubling string': () => spinning("let text = 'ab'; for (;; n++) text = `${text}${text}`;"),
    'a doubling array': () => spinning('let all = [1]; for (;; n++) all = all.concat(all);'),
    'a repeated string': () => storing('grow()', "const grow = tgpu.comptime(() => 'ab'.repeat(1e9).padEnd(2e9).length);"),
    'a replaced string': () => storing('grow()', "const grow = tgpu.comptime(() => { const text = 'a'.repeat(500000); return text.replaceAll('a', text).length; });"),
    'a joined array': () => storing('grow()', "const grow = tgpu.comptime(() => new Array(500000).fill('a'.repeat(500000)).join().length);"),
    'a huge array': () => storing('grow()', 'const grow = tgpu.comptime(() => Array.from({ length: 4e9 }).length + new Float32Array(1e9).length);'),
  }),
  ...accepted({
    'a chain of constants': () => hosting(`c${DEEP}`, `const c0 = 1; ${lines(DEEP, (i, next) => `const c${next} = c${i} + 1;`)}`),
    'a chain of aliases': () => hosting(`c${DEEP}.n`, `const c0 = { n: 1 }; ${lines(DEEP, (i, next) => `const c${next} = c${i};`)}`),
    'many stores to one variable': () => running(`let x = out.$; const next = () => x + 1; ${lines(DEEP / 4, () => 'x = x * 2; x = next();')} out.$ = x;`),
    'many stores to a variable that is tested': () => running(`let x = out.$; const list = [1, 2]; ${lines(DEEP / 4, () => 'x = list[d.i32(x) & 1];')} out.$ = x > 1 || x === 0 ? 1 : 2;`),
    'many reads of a variable between its writes': () => running(lines(LONG, (i) => `out.$ += a${i}.$;`), `let x = 1.5; ${lines(LONG, (i) => `const a${i} = tgpu.slot(x); x += load();`)}`),
    'many variables that start empty': () => running(lines(LONG, (i) => `if (${i} === 3) out.$++; out.$ += v${i}.$;`), lines(LONG, (i) => `let v${i}; onload = () => { v${i} = out; };`)),
    'nested type operators': () => running(`const a: ${nest('keyof ', 'A')} = 1;`),
    'a chain of non-null marks': () => storing(`out${'!'.repeat(DEEP)}.$`),
    'a chain of unions': () => running(`const a: ${nest('A | ', 'A')} = 1;`),
    'a chain of types': () => storing('f(out.$)', `type T0 = number; ${lines(DEEP, (i, next) => `type T${next} = T${i};`)} const f = (x: T${DEEP}) => { 'use gpu'; return x; };`),
    'a chain of slot bindings': () => storing('make()()', `const s = tgpu.slot(); const make = tgpu.comptime(() => { let f = tgpu.fn([], d.f32)(() => { 'use gpu'; return s.$; }); for (let i = 0; i < 30000; i++) f = f.with(s, i); return f; });`),
    'a chain of properties': () => hosting('make().n', 'function make() { let o = { n: 1 }; for (let i = 0; i < 5000; i++) { const p = o; o = { n: p.n }; } return o; }'),
    'a chain of locals': () => running(`const v0 = out.$; ${lines(LONG, (i, next) => `const v${next} = v${i} * 2;`)} out.$ = v${LONG};`),
    'a chain of object names': () => running(`const v0 = d.vec2f(out.$); ${lines(LONG, (i, next) => `const v${next} = v${i};`)} v${LONG}.x++; out.$ = v0.x;`),
    'a chain of early returns': () => running(lines(LONG, (i) => `if (out.$ === ${i}) return;`)),
    'a chain of values to place': () => drawing(lines(LONG / 4, (i) => `x = x * time + ${i};`)),
    'a chain of host values': () => drawing(`let t = time; ${lines(LONG / 4, () => 't = std.sin(t);')} x *= t`),
    'many arguments': () => storing(`std.max(${list(LONG, () => 'out.$')})`),
    'many keys': () => hosting('Object.keys({ ...o }).length', `const o = { ${list(LONG, (i) => `a${i}: 1`)} };`),
    'many writes': () => hosting('o.n', `const o = { n: 1 }; ${lines(LONG, (i) => `o.a${i} = o;`)}`),
    'many roots': () => HEADER + lines(1000, (i) => `root.createGuardedComputePipeline(() => { 'use gpu'; out.$ = ${i}; });`),
    'many roots that never end': () => HEADER + lines(2, () => "root.createGuardedComputePipeline(() => { 'use gpu'; out.$ = spin(); });") + 'const spin = tgpu.comptime(() => { let n = 0; for (;;) n++; return n; });',
    'a long number': () => storing(`0.${'1'.repeat(DEEP * 10)}`),
    'a doubling object as an argument': () => storing('f(o60)', `${doubledObject(60)} const f = (o) => { 'use gpu'; return 1; };`),
    'a doubling object in a slot': () => storing('f.with(s, o60)()', `${doubledObject(60)} const s = tgpu.slot(); const f = tgpu.fn([], d.f32)(() => { 'use gpu'; const o = s.$; return 1; });`),
    'a doubling schema in a buffer': () => storing(`b.$${'.a'.repeat(28)}`, `${doubledSchema(28)} const b = root.createUniform(S28);`),
    'the size of a doubling loose schema': () => hosting('d.sizeOf(S29)', doubledSchema(29).replaceAll('struct', 'unstruct')),
    'a doubling schema that is copied': () => running('const s = b.$.a; b.$.a = b.$.b; b.$.b = s;', `${doubledSchema(28)} const b = root.createMutable(S28);`),
    'a doubling type': () => storing('h.n', `type T0 = number; ${lines(60, (i, next) => `type T${next} = { a: T${i}, b: T${i} };`)} export let h: T60 = load();`),
    'doubling calls': () => storing('f60(out.$)', gpuFunctions(60, (f) => `${f}(x) + ${f}(x + 1)`)),
    'a huge variable': () => running('const a = d.arrayOf(d.arrayOf(d.f32, 30000), 30000)(); a[words.$[0]][1]++; out.$ = a[1][1];'),
  }),
];

// ---- WGSL

const inMain = (body, before = '') => `@group(0) @binding(0) var<storage, read_write> a: array<i32>;
  ${before}\n@compute @workgroup_size(1) fn main() { ${body} }`;
const functions = (count, parameter, body) =>
  `fn f0(x: ${parameter}) -> i32 { a[1]++; return a[1]; }` +
  lines(count, (i, next) => `fn f${next}(x: ${parameter}) -> i32 { return ${body(`f${i}`)}; }`);
const doubledStruct = (count) => `alias S0 = i32; ${lines(count, (i, next) => `struct S${next} { a: S${i}, b: S${i} }`)}`;
const doubledConstant = (count) => `const c0 = 1i; ${lines(count, (i, next) => `const c${next} = array(c${i}, c${i});`)}`;

export const WGSL = [
  ...refused(/nested too deeply/, {
    'nested parentheses': () => inMain(`a[0] = ${nest('(', '1', ')')};`),
    'nested calls': () => inMain(`a[0] = ${nest('abs(', 'a[1]', ')')};`),
    'nested indices': () => inMain(`a[0] = ${nest('a[', '1', ']')};`),
    'nested prefixes': () => inMain(`a[0] = ${nest('~', 'a[1]')};`),
    'nested pointers': () => inMain(`${nest('*&', 'a[0]')} = 1;`),
    'nested places': () => inMain(`${nest('(', 'a[0]', ')')} = 1;`),
    'nested braces': () => inMain(nest('{', '', '}')),
    'nested branches': () => inMain(nest('if a[1] == 1 {', '', '}')),
    'nested loops': () => inMain(nest('for (;a[1] == 1;) {', '', '}')),
    'nested continuing blocks': () => inMain(nest('loop { if a[1] == 1 { break; } continuing {', '', '}}')),
    'nested switches': () => inMain(nest('switch a[1] { default {', '', '}}')),
    'nested templates': () => inMain('', `var<private> p: ${nest('array<', 'i32', ', 1>')};`),
    'nested pointer types': () => inMain('', `alias P = ${nest('ptr<function, ', 'i32', '>')};`),
    'nested bit casts': () => inMain(`a[0] = ${nest('bitcast<', 'i32', '>(1)')};`),
    'a chain of `else if`': () => inMain(nest('if a[1] == 1 { a[0]++; } else ', '{}')),
    'a chain of structs': () => inMain('', `${lines(DEEP, (i, next) => `struct S${i} { a: S${next} }`)} alias S${DEEP} = i32;`),
  }),
  ...refused(/cannot be read as one value/, { 'unclosed templates': () => inMain(`a[0] = ${nest('a<', '1')};`) }),
  ...refused(/from its overrides/, {
    'a chain of overrides': () => inMain('a[0] = c0;', `${lines(DEEP, (i, next) => `override c${i} = c${next} + 1;`)} override c${DEEP} = 0;`),
    'an override of many terms': () => inMain('a[0] = c;', `override b = 1; override c = ${nest('b + ', '1')};`),
  }),
  ...refused(/by itself|calls itself/, {
    'a cycle of constants': () => inMain('', lines(DEEP, (i, next) => `const c${i} = c${next % DEEP};`)),
    'a cycle of functions': () => inMain('', lines(DEEP, (i, next) => `fn f${i}() { f${next % DEEP}(); }`)),
  }),
  ...refused(/at most/, {
    'many parameters': () => inMain('', `fn f(${list(DEEP, (i) => `a${i}: i32`)}) {}`),
    'many members': () => inMain('', `struct S { ${list(DEEP, (i) => `a${i}: i32`)} }`),
  }),
  ...refused(/WGSL compilers take/, {
    'many cases': () => inMain(`switch a[1] { ${lines(DEEP, (i) => `case ${i} { a[0] = ${i * 7}; }`)} default {} }`),
    'many elements': () => inMain('a[0] = table[a[1]];', `const table = array(${list(DEEP, (i) => i)});`),
  }),
  ...refused(/too many entry points/, { 'many entry points': () => inMain('', `${functions(DEEP / 10, 'i32', (f) => `${f}(x)`)} ${lines(DEEP / 10, (i) => `@compute @workgroup_size(1) fn e${i}() { a[0] = f${DEEP / 10}(1); }`)}`) }),
  ...refused(/more than 256 rules/, { 'many filters': () => lines(DEEP, (i) => `diagnostic(off, a.b${i});`) + inMain('') }),
  ...refused(/is not declared/, {
    'many errors': () => inMain('', lines(DEEP, (i) => `fn f${i}() { missing${i}(); }`)),
    'a long name': () => inMain(`let ${'a'.repeat(DEEP)} = 1; a[0] = ${'a'.repeat(DEEP)}b;`),
  }),
  ...refused(/value is too large/, { 'a doubling constant': () => inMain(`a[0] = c60${'[a[1]]'.repeat(60)};`, doubledConstant(60)) }),
  ...refused(/longer than 16 MB/, {
    'a doubling constant that fits': () => inMain(`a[0] = c22${'[a[1]]'.repeat(22)};`, doubledConstant(22)),
    'many uses of a large constant': () => inMain(lines(200, (i) => `a[${i}] = array(c19, c19)[a[${i}]]${'[a[1]]'.repeat(19)};`), doubledConstant(19)),
  }),
  ...refused(/MB of memory/, {
    'many uses of a long name': () => inMain(`var ${'b'.repeat(DEEP)}: S; let p = &${'b'.repeat(DEEP)}; ${lines(DEEP, () => 'p.a++; a[0] = p.a;')}`, 'struct S { a: i32 }'),
    'a file full of statements': () => inMain('a[0]++;'.repeat(80 * DEEP)),
  }),
  ...refused(/no device has/, { 'a high group': () => inMain('a[0] = b;', '@group(4000000000u) @binding(4294967295u) var<uniform> b: i32;') }, { host: 'js' }),
  ...refused(/too large|16 MB|room for this many/, {
    'many buffers': () => inMain(lines(DEEP / 5, (i) => `a[0] += b${i};`), lines(DEEP / 5, (i) => `@group(1) @binding(${i}) var<uniform> b${i}: i32;`)),
    'many continues of a long loop': () => inMain(`loop { ${lines(DEEP / 10, (i) => `if a[1] == ${i} { continue; } a[2]++;`)} continuing { ${lines(DEEP / 10, () => 'a[0]++;')} break if a[0] > 1; } }`),
    'a doubling struct in a library': () => `${doubledStruct(28)} var<private> p: S28; fn f() { p.a = p.b; }`,
    'doubling calls that pass a buffer': () => inMain('a[0] = f60(&b);', `var<workgroup> b: i32; ${functions(60, 'ptr<workgroup, i32>', (f) => `${f}(x) + ${f}(x)`)}`),
    'doubling continuing blocks': () => inMain(nest('loop { if a[1] == 1 { continue; } a[2]++; continuing {', 'a[0]++;', 'break if a[0] > 1; }}', 40)),
  }, { target: 'glsl' }),
  ...accepted({
    'nested comments': () => inMain(nest('/*', '', '*/')),
    'a chain of functions that pass a buffer': () => inMain(`a[0] = f${DEEP / 10}(&b);`, `var<workgroup> b: i32; ${functions(DEEP / 10, 'ptr<workgroup, i32>', (f) => `${f}(x) + *x`)}`),
    'a chain of sums': () => inMain(`a[0] = ${nest('a[1] + ', '1', '', LONG)};`),
    'a chain of conditions': () => inMain(`a[0] = i32(${nest('a[1] == 1 && ', 'true', '', LONG)});`),
    'a chain of swizzles': () => inMain(`a[0] = vec2(a[1], 1)${'.yx'.repeat(DEEP)}.x;`),
    'a chain of constants': () => inMain('a[0] = c0;', `${lines(DEEP, (i, next) => `const c${i} = c${next} + 1;`)} const c${DEEP} = 0;`),
    'a chain of functions': () => inMain(`a[0] = f${LONG}(1);`, functions(LONG, 'i32', (f) => `${f}(x) + 1`)),
    'a chain of values': () => inMain(`let v0 = a[0]; ${lines(LONG, (i, next) => `let v${next} = v${i} * 3;`)} a[0] = v${LONG};`),
    'a chain of pointers': () => inMain(`let v0 = &a[0]; ${lines(DEEP, (i, next) => `let v${next} = &*v${i};`)} *v${DEEP} = 1;`),
    'a chain of early returns': () => inMain(lines(LONG, (i) => `if a[1] == ${i} { return; } a[0]++;`)),
    'many variables': () => inMain(`${lines(LONG, (i) => `var v${i} = a[${i}];`)} loop { if a[0] > 1 { break; } ${lines(LONG, (i) => `v${i}++; a[0] += v${i};`)} }`),
    'many pairs of a texture and a sampler': () => inMain(lines(200 * 200, (i) => `a[0] += i32(textureSampleLevel(t${i % 200}, s${Math.floor(i / 200)}, vec2f(), 0).x);`),
      lines(200, (i) => `@group(1) @binding(${i}) var t${i}: texture_2d<f32>; @group(2) @binding(${i}) var s${i}: sampler;`)),
    'many buffers beside many statements': () => inMain(lines(DEEP / 2, (i) => `a[0] += b${i % 1000};`), lines(1000, (i) => `@group(1) @binding(${i}) var<storage> b${i}: i32;`)),
    'many inputs': () => `struct In { ${list(16000, (i) => `@location(${i}) a${i}: f32`)} } @fragment fn f(in: In) -> @location(0) f32 { return in.a1; }`,
    'a long number': () => inMain(`a[0] = i32(0.${'1'.repeat(DEEP * 10)});`),
    'a doubling struct': () => inMain(`var s: S28; s.a = s.b; a[0] = s${'.a'.repeat(28)};`, doubledStruct(28)),
    'a doubling struct in a buffer': () => inMain('b.a = b.b;', `${doubledStruct(28)} @group(0) @binding(1) var<storage, read_write> b: S28;`),
    'doubling calls': () => inMain('a[0] = f60(1);', functions(60, 'i32', (f) => `${f}(x) + ${f}(x + 1)`)),
    'doubling constant calls': () => inMain('a[0] = f60(1);', `fn f0(x: i32) -> i32 { return x; } ${lines(60, (i, next) => `fn f${next}(x: i32) -> i32 { return f${i}(x) + f${i}(x + 1); }`)}`),
    'doubling values': () => inMain(`let v0 = a[0]; ${lines(200, (i, next) => `let v${next} = v${i} * v${i};`)} a[0] = v200;`),
    'a huge variable': () => inMain('var v: array<array<i32, 30000>, 30000>; v[a[1]][1]++; a[0] = v[1][1];'),
    'a huge zero': () => inMain('a[0] = array(array<array<i32, 2000>, 1000>(), array<array<i32, 2000>, 1000>())[a[1]][a[1]][a[1]];'),
  }),
];
