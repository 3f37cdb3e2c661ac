// Builds the npm package into dist/: node scripts/package.mjs [wasm|addon]. `npm install` runs it.
//
// The compiler becomes WebAssembly, which runs anywhere, if clang can link that. Otherwise any C compiler makes it a
// Node addon and a native command. WASM_CC names the compiler for the first, and CC and CFLAGS are for the second.
// Only what has changed is compiled again.
import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const wordsOf = (text = '') => text.split(/\s+/).filter(Boolean);
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`).filter((file) => pattern.test(file)).sort();
const packageFolder = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
const succeeds = ([program, ...args], input) => spawnSync(program, args, { input }).status === 0;

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const LIBRARY = filesIn('src', /\.c$/);
const COMMAND = filesIn('cli', /(?<!system_native)\.c$/);
const HEADERS = ['include', 'src', 'cli', 'js'].flatMap((folder) => filesIn(folder, /\.(h|def)$/));
const C_FLAGS = ['-std=c11', '-ffp-contract=off', '-DNDEBUG', `-DTC_VERSION="${version}"`, '-Isrc', '-Iinclude', '-Icli'];
const CC = [...wordsOf(process.env.CC ?? 'cc'), '-O2', ...wordsOf(process.env.CFLAGS)];
const WASM_CC = [...wordsOf(process.env.WASM_CC ?? 'clang'), '--target=wasm32-wasi'];

// ---- Running the tools

function run([program, ...args]) {
  return new Promise((resolve, reject) =>
    execFile(program, args, { maxBuffer: 1 << 26 }, (error, stdout, stderr) => {
      process.stderr.write(stdout + stderr);
      if (error) reject(new Error(error.code === 'ENOENT' ? `\`${program}\` is not installed` : `\`${program}\` failed`));
      else resolve();
    }));
}

/** Runs a command that writes `output` from `inputs`, unless it has already done so from the same bytes. */
async function make(output, command, inputs, seed = '') {
  const hash = createHash('sha256').update(seed + command.join(' '));
  for (const input of inputs) hash.update(readFileSync(input));
  const [stamp, digest] = [`${output}.stamp`, hash.digest('hex')];
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return output;
  rmSync(stamp, { force: true });
  mkdirSync(dirname(output), { recursive: true });
  await run([...command, '-o', output]);
  writeFileSync(stamp, digest);
  return output;
}

/** Gives the object files. A change to any header outdates them all. */
async function compile(folder, compiler, sources) {
  const headers = createHash('sha256');
  for (const file of HEADERS) headers.update(readFileSync(file));
  const [seed, queue] = [headers.digest('hex'), [...sources]];
  const objectOf = (source) => join(folder, `${source}.o`);
  async function drain() {
    for (let source; (source = queue.pop()); )
      await make(objectOf(source), [...compiler, ...C_FLAGS, '-c', source], [source], seed);
  }
  await Promise.all(Array.from({ length: availableParallelism() }, drain));
  return sources.map(objectOf);
}

const link = (output, compiler, objects, flags) => make(output, [...compiler, ...objects, ...flags], objects);

// ---- The two kinds of package. Each gives its files, by their names in dist/.

// V8 compiles a function whole at its first call, and again, slowly, once it is hot. Inlining into a lone caller makes
// huge functions that pay for their cold parts both times, so only `wasm-opt` inlines, and only what is small.
const INLINING = ['--always-inline-max-function-size=12', '--one-caller-inline-max-function-size=60'];

async function buildWasm(folder) {
  const extensions = ['-mbulk-memory', '-msign-ext', '-mnontrapping-fptoint'];
  const compiler = [...WASM_CC, '-Oz', '-flto', '-fno-inline-functions', ...extensions, '-Dmain=command_main'];
  const objects = await compile(folder, compiler, [...LIBRARY, ...COMMAND, 'js/native/bridge.c', 'js/native/system_node.c']);
  // With an -O here, clang would run wasm-opt itself, without the features that it needs.
  const linked = await link(join(folder, 'linked.wasm'), WASM_CC, objects, [
    '-mexec-model=reactor',
    '-Wl,--export=malloc,--export=free,--export-table,--strip-all,--compress-relocations',
    // Frames are larger than native ones. With the stack first, an overflow traps where it would overwrite data.
    `-Wl,--stack-first,-z,stack-size=${8 << 20}`,
  ]);
  if (!succeeds(['wasm-opt', '--version'])) return { 'tercet.wasm': linked };
  const features = ['--enable-bulk-memory', '--enable-sign-ext', '--enable-nontrapping-float-to-int'];
  // The second round works on what the first has inlined.
  const shrink = ['wasm-opt', '-Oz', '-Oz', ...INLINING, '--low-memory-unused', '--zero-filled-memory', ...features, linked];
  return { 'tercet.wasm': await make(join(folder, 'tercet.wasm'), shrink, [linked]) };
}

async function buildAddon(folder) {
  const compiler = [...CC, '-fPIC', '-fvisibility=hidden', '-pthread', `-I${packageFolder('node-api-headers')}/include`];
  const library = await compile(folder, compiler, LIBRARY);
  const addon = await compile(folder, compiler, ['js/native/bridge.c', 'js/native/addon.c']);
  const command = await compile(folder, compiler, [...COMMAND, 'cli/system_native.c']);
  const shared = process.platform === 'darwin' ? ['-shared', '-undefined', 'dynamic_lookup'] : ['-shared'];
  return {
    'tercet.node': await link(join(folder, 'tercet.node'), CC, [...library, ...addon], [...shared, '-lm']),
    tercet: await link(join(folder, 'tercet'), CC, [...library, ...command], ['-pthread', '-lm']),
  };
}

const BUILDERS = { wasm: buildWasm, addon: buildAddon };

const WASM_PROBE = '#include <stdlib.h>\nvoid *f(void) { return malloc(1); }';
const canLinkWasm = () => succeeds([...WASM_CC, '-mexec-model=reactor', '-xc', '-', '-o', devNull], WASM_PROBE);

/** A tarball is for other machines, so it must hold WebAssembly. */
function chooseKind() {
  const kind = process.argv[2] ?? (['pack', 'publish'].includes(process.env.npm_command) ? 'wasm' : undefined);
  if (kind && !Object.hasOwn(BUILDERS, kind)) throw new Error('usage: node scripts/package.mjs [wasm|addon]');
  if (kind === 'addon' || canLinkWasm()) return kind ?? 'wasm';
  if (kind) throw new Error('clang cannot link WebAssembly here: run `scripts/setup.sh wasm`');
  return 'addon';
}

/** Node spends longer on finding and linking these few small modules than on running them. */
async function joinModules(entry) {
  const { build } = await import('esbuild');
  await build({ entryPoints: [entry], outfile: entry, allowOverwrite: true, bundle: true, format: 'esm', platform: 'node' });
}

async function buildPackage() {
  const kind = chooseKind();
  const products = await BUILDERS[kind](join('build/package', kind));
  rmSync('dist', { recursive: true, force: true });
  await run([process.execPath, join(packageFolder('typescript'), 'bin/tsc')]);
  for (const entry of ['dist/compiler/node.js', 'dist/command/main.js']) await joinModules(entry);
  for (const file of filesIn('js', /\.d\.ts$/)) copyFileSync(file, file.replace('js', 'dist'));
  for (const [name, file] of Object.entries(products)) copyFileSync(file, join('dist', name));
  chmodSync('dist/command/main.js', 0o755);
}

await buildPackage().catch((error) => {
  console.error(`tercet: cannot build the package: ${error.message}`);
  process.exit(1);
});
