// What the suites share: the compiler under test, the judges, golden files and the tally. Run a suite from the
// project's root. TERCET names another compiler than build/tercet, and UPDATE=1 rewrites golden files.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** A temporary folder, removed at exit, from which the npm packages resolve. */
export const scratch = mkdtempSync(join(tmpdir(), 'tercet-test-'));
symlinkSync(inProject('node_modules'), join(scratch, 'node_modules'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Imports one of the project's npm packages. */
export const load = (name) => import(name);

export const compiler = resolve(process.env.TERCET ?? 'build/tercet');

/** Runs a program to its end. `options` are those of `spawnSync`. */
export function execute(program, args, options = {}) {
  const run = spawnSync(program, args, { encoding: 'utf8', timeout: 60_000, maxBuffer: 1 << 28, ...options });
  return { status: run.status, stdout: run.stdout ?? '', stderr: run.error?.message ?? run.stderr };
}

export const tercet = (args, options) => execute(compiler, args, options);

/** The path of the tool tests/AREA/NAME.c. Only the checked build has tools. */
export const tool = (name) =>
  ['tests', 'checked/tests'].map((folder) => join(dirname(compiler), folder, name)).findLast((path) => existsSync(path)) ?? name;

/** Writes `{ path: text }` into a new folder under `scratch`, and returns the folder. */
export function project(files) {
  const folder = mkdtempSync(join(scratch, 'project-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Makes Chromium's software renderer the Vulkan driver, unless the environment names another. */
function useSwiftShader() {
  const installed = execute('dpkg', ['-L', 'chromium-common', 'chromium']).stdout;
  const swiftShader = installed.match(/^.*vk_swiftshader_icd\.json$/m)?.[0];
  if (swiftShader) process.env.VK_ICD_FILENAMES ??= swiftShader;
  process.env.XDG_RUNTIME_DIR ??= scratch;
}

const instances = []; // Dawn crashes once its instance is collected.

/** A Dawn device, which runs no `f16`. `execute: false` gives one that only validates, with every feature. */
export async function device({ execute: executes = true } = {}) {
  if (executes) useSwiftShader();
  const { create, globals } = await load('webgpu');
  Object.assign(globalThis, globals);
  instances.push(create(executes ? [] : ['backend=null']));
  const adapter = await instances.at(-1).requestAdapter();
  if (!adapter) throw new Error('no WebGPU adapter: run scripts/setup.sh');
  return adapter.requestDevice({ requiredFeatures: [...adapter.features] });
}

/** Runs `work`, and throws the first validation error that it causes. */
export async function checked(gpu, work) {
  gpu.pushErrorScope('validation');
  let result, error;
  try {
    result = await work();
  } finally {
    error = await gpu.popErrorScope();
  }
  if (error) throw new Error(error.message.split('\n')[0]);
  return result;
}

/** What naga, Firefox's validator, says of each WGSL module: its error, or null. Starts one process for them all. */
export function nagaErrors(modules) {
  useSwiftShader();
  const args = ['run', '--unstable-webgpu', '--no-config', '--no-lock', inProject('tests/naga.mjs')];
  const env = { ...process.env, DENO_DIR: scratch, DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
  const run = execute(inProject('node_modules/.bin/deno'), args, { input: JSON.stringify(modules), env, timeout: 300_000 });
  if (run.status !== 0) throw new Error(`naga did not run: ${run.stderr}`);
  return JSON.parse(run.stdout);
}

/** Throws unless the file holds exactly this text. */
export function golden(file, actual) {
  if (process.env.UPDATE === '1') writeFileSync(file, actual);
  if (!existsSync(file)) throw new Error(`${file} is missing: run \`make update-golden\``);
  const expected = readFileSync(file, 'utf8');
  if (actual === expected) return;
  const [got, wanted] = [actual, expected].map((text) => [...text.split('\n'), undefined]);
  const line = got.findIndex((text, i) => text !== wanted[i]);
  throw new Error(`${file}:${line + 1}: got ${JSON.stringify(got[line])}, expected ${JSON.stringify(wanted[line])}`);
}

/** Runs `check` on each name, prints the failures and the totals, and exits. No cases is a failure. */
export async function tally(names, check) {
  let failed = 0;
  for (const name of names) {
    try {
      await check(name);
    } catch (error) {
      failed++;
      const message = String(error.message).trim();
      console.log(`FAIL ${name}: ${process.env.VERBOSE ? message : message.split('\n')[0]}`);
    }
  }
  console.log(`${names.length - failed} passed, ${failed} failed`);
  process.exit(failed || !names.length ? 1 : 0);
}

/** `tally` for `{ name: test }`. */
export const suite = (tests) => tally(Object.keys(tests), (name) => tests[name]());
