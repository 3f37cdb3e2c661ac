// What the suites that use a browser share: Chromium on its software renderer, and a server of static files.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { execute } from './rig.mjs';

const WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const WEBGPU = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader'];
const OFFLINE = ['--disable-background-networking', '--disable-component-update'];
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** Without `webgpu`, pages get no adapter. */
export const launchChromium = ({ webgpu = true } = {}) => chromium.launch({
  executablePath: execute('sh', ['-c', 'command -v chromium']).stdout.trim(),
  args: [...WEBGL, ...(webgpu ? WEBGPU : []), ...OFFLINE],
});

/** Serves `{ '/prefix/': folder }` on a free local port until the process ends, and gives the origin. */
export async function serve(folders) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const prefix = Object.keys(folders).findLast((start) => path.startsWith(start));
    const body = prefix && (await readFile(join(folders[prefix], path.slice(prefix.length))).catch(() => null));
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'text/plain' }).end(body ?? 'not found');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** A list that grows with the page's uncaught errors, and with the errors and warnings on its console. */
export function complaintsOf(page) {
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
  return complaints;
}
