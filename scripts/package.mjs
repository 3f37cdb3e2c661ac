// Builds the npm package into dist/: node scripts/package.mjs [wasm|addon]. `npm install` runs it.
//
// The compiler becomes WebAssembly, which runs anywhere, if clang can link that. Otherwise any C compiler makes it a
// Node addon and a native command. CC, WASM_CC and CFLAGS are obeyed. Only what has changed is compiled again.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const WORK = 'build/package';
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const wordsOf = (text = '') => text.split(/\s+/).filter(Boolean);
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`).filter((file) => pattern.test(file)).sort();
const packageFolder = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

const LIBRARY = filesIn('src', /\.c$/);
const COMMAND = filesIn('cli', /(?<!system_native)\.c$/);
const COMMON_FLAGS = ['-std=c11', '-ffp-contract=off', '-DNDEBUG', `-DTC_VERSION="${version}"`, '-Isrc', '-Iinclude', '-Icli'];
const WASM_CC = [...wordsOf(process.env.WASM_CC ?? 'clang'), '--target=wasm32-wasi'];

const KINDS = {
  wasm: () => ({
    compiler: WASM_CC,
    flags: ['-flto', '-mbulk-memory', '-msign-ext', '-mnontrapping-fptoint', '-Dmain=command_main'],
    level: '-Oz',
    products: {
      'tercet.wasm': {
        sources: [...LIBRARY, ...COMMAND, 'js/native/bridge.c', 'js/native/system_node.c'],
        // With the stack first, an overflow traps where it would otherwise overwrite data.
        flags: [
          '-mexec-model=reactor',
          '-Wl,--stack-first,-z,stack-size=1048576',
          '-Wl,--export=malloc,--export=free,--export-table,--strip-all,--compress-relocations',
        ],
      },
    },
  }),
  addon: () => ({
    compiler: wordsOf(process.env.CC ?? 'cc'),
    level: '-O2',
    flags: ['-fPIC', '-fvisibility=hidden', '-pthread', `-I${packageFolder('node-api-headers')}/include`],
    products: {
      'tercet.node': {
        sources: [...LIBRARY, 'js/native/bridge.c', 'js/native/addon.c'],
        flags: ['-shared', '-lm', ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : [])],
      },
      tercet: { sources: [...LIBRARY, ...COMMAND, 'cli/system_native.c'], flags: ['-lm'] },
    },
  }),
};

function canLinkWasm() {
  const [program, ...args] = [...WASM_CC, '-mexec-model=reactor', '-xc', '-', '-o', devNull];
  return spawnSync(program, args, { input: '#include <stdlib.h>\nvoid *f(void) { return malloc(1); }' }).status === 0;
}

/** A tarball is for other machines, so it must hold WebAssembly. */
function chooseKind() {
  const kind = process.argv[2] ?? (['pack', 'publish'].includes(process.env.npm_command) ? 'wasm' : undefined);
  if (kind === 'addon' || canLinkWasm()) return kind ?? 'wasm';
  if (kind) throw new Error('clang cannot link WebAssembly here: run `scripts/setup.sh wasm`');
  return 'addon';
}

/** Runs a command that writes `output`, unless it has already done so from the same `inputs`. */
async function make(output, command, inputs) {
  const hash = createHash('sha256').update(command.join(' '));
  for (const input of inputs) hash.update(input);
  const [stamp, digest] = [`${output}.stamp`, hash.digest('hex')];
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  mkdirSync(dirname(output), { recursive: true });
  const { stderr } = await promisify(execFile)(command[0], [...command.slice(1), '-o', output], { maxBuffer: 1 << 26 });
  process.stderr.write(stderr);
  writeFileSync(stamp, digest);
}

async function buildCompiler(kind) {
  const { compiler, flags, level, products } = KINDS[kind]();
  const command = [...compiler, ...COMMON_FLAGS, ...flags];
  const userFlags = wordsOf(process.env.CFLAGS);
  const headers = ['include', 'src', 'cli', 'js'].flatMap((folder) => filesIn(folder, /\.(h|def)$/));
  const headerText = headers.map((file) => readFileSync(file, 'utf8')).join('');
  const objectOf = (source) => join(WORK, kind, `${source}.o`);

  const queue = [...new Set(Object.values(products).flatMap(({ sources }) => sources))];
  const compileQueue = async () => {
    for (let source; (source = queue.pop()); )
      await make(objectOf(source), [...command, level, ...userFlags, '-c', source], [headerText, readFileSync(source)]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compileQueue));

  for (const [name, product] of Object.entries(products)) {
    const objects = product.sources.map(objectOf);
    await make(join(WORK, kind, name), [...command, ...userFlags, ...objects, ...product.flags], objects.map((file) => readFileSync(file)));
  }
  return Object.keys(products);
}

try {
  const kind = chooseKind();
  if (!Object.hasOwn(KINDS, kind)) throw new Error('usage: node scripts/package.mjs [wasm|addon]');
  const products = await buildCompiler(kind);
  rmSync('dist', { recursive: true, force: true });
  execFileSync(process.execPath, [join(packageFolder('typescript'), 'bin/tsc')], { stdio: ['ignore', 2, 2] });
  for (const file of filesIn('js', /\.d\.ts$/)) copyFileSync(file, file.replace('js', 'dist'));
  chmodSync('dist/command/main.js', 0o755);
  for (const name of products) copyFileSync(join(WORK, kind, name), join('dist', name));
} catch (error) {
  console.error(`tercet: cannot build the package: ${error.code === 'ENOENT' && error.cmd ? `\`${error.path}\` is not installed` : error.stderr || error.message}`);
  process.exit(1);
}
