// Each cases/NAME.wgsl names its steps for the `passes` tool in its first line. NAME.txt is what they print.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execute, golden, tally, tool } from '../rig.mjs';

const folder = fileURLToPath(new URL('cases/', import.meta.url));

function check(name) {
  const input = readFileSync(folder + name, 'utf8');
  const { status, stdout, stderr } = execute(tool('passes'), input.match(/^\/\/ steps: (.*)/)[1].split(' '), { input });
  if (status !== 0) throw new Error(stderr);
  golden(folder + name.replace(/wgsl$/, 'txt'), stdout);
}

await tally(readdirSync(folder).filter((name) => name.endsWith('.wgsl')).sort(), check);
