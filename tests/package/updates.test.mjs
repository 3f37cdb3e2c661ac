// Vite's dev server, with no browser: the shader follows the disk, in whatever order edits and requests meet.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tercet from 'tercet/vite';
import { createServer } from 'vite';
import { project, suite } from '../rig.mjs';
import { APP, GAIN, isCompiled } from './apps.mjs';

/** Nothing watches or loads by itself, so each case decides the order of events. */
async function withServer({ plugins = [], ...server }, use) {
  const root = project({ ...APP, 'index.html': '<script type="module" src="main.ts"></script>' });
  let heard;
  const listener = {
    name: 'listener',
    [server.hmr === false ? 'watchChange' : 'hotUpdate']: { order: 'post', sequential: true, handler: () => void setImmediate(heard) },
  };
  const vite = await createServer({
    root,
    cacheDir: join(root, '.cache'),
    configFile: false,
    logLevel: 'silent',
    plugins: [tercet(), ...plugins, listener],
    optimizeDeps: { noDiscovery: true, exclude: ['typegpu'] },
    server: { watch: null, ws: false, preTransformRequests: false, ...server },
  });
  const request = async (url) => (await vite.environments.client.transformRequest(url)).code;
  const edit = (gain) =>
    new Promise((resolve) => {
      heard = resolve;
      writeFileSync(join(root, 'gain.ts'), GAIN.replace('123', gain));
      vite.watcher.emit('change', join(root, 'gain.ts'));
    });
  const assertGain = async (gain) => assert(isCompiled(await request('/main.ts'), gain), `the shader has no ${gain}`);
  await assertGain(123);
  await use({ request, edit, assertGain }).finally(() => vite.close());
}

/** A plugin that loads gain.ts as `change` makes it. */
const loading = (change) => ({ name: 'loading', load: (id) => (id.endsWith('gain.ts') ? change(readFileSync(id, 'utf8')) : null) });

await suite({
  'a load that an edit overtakes does not bring the old text back'() {
    let whileLoading;
    const slow = loading(async (text) => (await whileLoading?.(), text));
    return withServer({ plugins: [slow] }, async ({ request, edit, assertGain }) => {
      whileLoading = () => edit('456');
      assert.doesNotMatch(await request('/gain.ts'), /\* 123/);
      whileLoading = undefined;
      await assertGain(456);
    });
  },

  'what another plugin makes of a file counts, from the edit that first gives it work'() {
    const replacing = loading((text) => text.replace('111', '777').replace('222', '888'));
    return withServer({ plugins: [replacing] }, async ({ request, edit, assertGain }) => {
      await edit('111');
      await request('/gain.ts');
      await request('/gain.ts');
      await assertGain(777);
      await edit('222');
      await request('/gain.ts');
      await assertGain(888);
    });
  },

  'with `hmr: false`, an edit of a helper reaches the next request': () =>
    withServer({ hmr: false }, async ({ edit, assertGain }) => {
      await edit('456');
      await assertGain(456);
    }),
});
