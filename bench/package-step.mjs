// One measurement of bench/package.mjs, in a process of its own: node bench/package-step.mjs STEP FOLDER [PLUGIN]
// Prints the milliseconds of each round, and the shaders or the bundle.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [step, root, pluginPackage] = process.argv.slice(2);
const EDITS = 20;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { milliseconds: performance.now() - start, result };
}

const viteSettings = async () => {
  const { default: plugin } = await import(`${pluginPackage}/vite`);
  return { root, configFile: false, logLevel: 'error', plugins: [plugin()] };
};

const STEPS = {
  async cold() {
    return [await timed(async () => {
      const { build } = await import('tercet/compiler');
      return (await build(join(root, 'index.ts'), { minify: true })).programs.map(({ code }) => code);
    })];
  },

  async build() {
    return [await timed(async () => {
      const { build } = await import('vite');
      return (await build({ ...(await viteSettings()), build: { write: false } })).output.flatMap(({ code }) => code ?? []);
    })];
  },

  /**
   * From the dev server's hearing of a changed number to its having the module with the new shaders ready to send.
   * `compiling` is the part until the plugin has the new text of every module. The rest is Vite's own work.
   */
  async edit() {
    const { createServer } = await import('vite');
    const settings = await viteSettings();
    const server = await createServer({ ...settings, server: { watch: null, ws: false }, cacheDir: join(root, '.cache') });
    const { client } = server.environments;
    const { hotUpdate } = settings.plugins.flat().find((plugin) => plugin.hotUpdate);
    const file = join(root, 'math.ts');
    const original = readFileSync(file, 'utf8');
    await client.transformRequest('/index.ts');
    const rounds = [];
    for (let round = 1; round <= EDITS; round++) {
      writeFileSync(file, original.replace(/(?<='use gpu';[^}]*\d\.\d+)\b/, `${round}5`));
      const change = { type: 'update', file, timestamp: round, modules: [], read: () => {} };
      const compiled = await timed(() => hotUpdate.call({ environment: client }, change));
      const { milliseconds, result } = await timed(async () => {
        for (const module of compiled.result) client.moduleGraph.invalidateModule(module);
        return [(await client.transformRequest('/index.ts')).code];
      });
      rounds.push({ compiling: compiled.milliseconds, milliseconds: compiled.milliseconds + milliseconds, result });
    }
    writeFileSync(file, original);
    return rounds;
  },
};

process.stdout.write(JSON.stringify(await STEPS[step]()), () => process.exit(0));
