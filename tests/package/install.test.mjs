// Installs the package into empty folders, from its tarball and from a git URL, and uses it there.
// builds: optimised
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { DOUBLE_WGSL } from '../cli/sources.mjs';
import { execute, project, suite, tercet } from '../rig.mjs';
import { APP, isCompiled } from './apps.mjs';

const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

function run(cwd, command, env = {}) {
  const ownEnv = Object.entries(process.env).filter(([name]) => name !== 'TERCET');
  const { status, stdout, stderr } = execute('sh', ['-c', command], { cwd, env: { ...Object.fromEntries(ownEnv), ...env }, timeout: 800_000 });
  assert.equal(status, 0, `${command}: ${(stdout + stderr).replaceAll('\n', ' ')}`);
  return stdout;
}

function copyOfSource() {
  const folder = project({});
  for (const path of ['package.json', 'package-lock.json', 'tsconfig.json', '.gitignore', 'README.md', 'LICENSE', 'scripts', 'js', 'src', 'cli', 'include'])
    cpSync(path, join(folder, path), { recursive: true });
  return folder;
}

/** From under `scratch` the project's own packages would resolve, and hide a dependency that is not declared. */
function isolated(files) {
  const folder = mkdtempSync(join(tmpdir(), 'tercet-app-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(project(files), folder, { recursive: true });
  return folder;
}

/** Makes an app, installs the package and TypeGPU into it, and gives its folder. Vite and tsc are the project's own. */
function install(specifier, env) {
  const app = isolated({
    ...APP,
    'package.json': '{ "type": "module" }',
    'double.wgsl': DOUBLE_WGSL,
    'index.html': '<script type="module">import { shader } from "./main.ts"; document.title = shader;</script>',
    'vite.config.js': "import tercet from 'tercet/vite'; export default { plugins: [tercet({ strict: true })] };",
  });
  run(app, `npm install --prefer-offline --no-audit '${specifier}' typegpu@${devDependencies.typegpu}`, env);
  return app;
}

function use(app, env) {
  const expected = tercet(['build', 'main.ts', '--minify'], { cwd: app }).stdout;
  assert.equal(run(app, 'node_modules/.bin/tercet build main.ts --minify', env), expected);
  const script = "import { build } from 'tercet/compiler'; process.stdout.write((await build('main.ts', { minify: true })).programs[0].code)";
  assert.equal(run(app, `node --input-type=module -e "${script}"`, env), expected);
  assert.match(run(app, `node '${resolve('node_modules/vite/bin/vite.js')}' build`, env), /^tercet: /m);
  const [bundle] = readdirSync(join(app, 'dist/assets'));
  assert(isCompiled(readFileSync(join(app, 'dist/assets', bundle), 'utf8')));
}

/** A PATH with nothing but these programs. */
function pathWith(...programs) {
  const folder = project({});
  for (const program of ['node', 'npm', 'sh', 'env', ...programs]) symlinkSync(run('.', `command -v ${program}`).trim(), join(folder, program));
  return folder;
}

const builtFiles = (app) => readdirSync(join(app, 'node_modules/tercet/dist')).filter((name) => name.startsWith('tercet'));

let fromTarball;

await suite({
  'the tarball needs no toolchain'() {
    const source = copyOfSource();
    cpSync('build/package/wasm', join(source, 'build/package/wasm'), { recursive: true }); // to save compiling it again
    symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
    const tarball = join(source, run(source, 'npm pack --silent').trim());
    const env = { PATH: pathWith() };
    fromTarball = install(tarball, env);
    assert.deepEqual(builtFiles(fromTarball), ['tercet.wasm']);
    use(fromTarball, env);
  },

  "the types pass strict tsc in a consumer's project"() {
    cpSync('tests/package/consumer', fromTarball, { recursive: true });
    for (const name of ['vite', '@webgpu']) symlinkSync(resolve('node_modules', name), join(fromTarball, 'node_modules', name));
    run(fromTarball, `'${resolve('node_modules/.bin/tsc')}'`);
  },

  'a git URL needs only a C compiler'() {
    const source = copyOfSource();
    run(source, 'git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm source');
    const env = { PATH: pathWith('cc', 'as', 'ld', 'git', 'sed', 'basename', 'uname'), CFLAGS: '-O0' };
    const app = install(`git+file://${source}`, env);
    assert.deepEqual(builtFiles(app), ['tercet', 'tercet.node']);
    use(app, env);
  },
});
