// Fuzzes each target for 20 minutes, or until its first find: node tests/fuzz/long-run.mjs [TARGET…] [-LIBFUZZER_FLAG…]
// The corpora are kept in the build folder, under fuzz/, and the next run goes on from them.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { compiler } from '../rig.mjs';
import { fuzzCommand, TARGETS } from './targets.mjs';

const chosen = process.argv.slice(2).filter((word) => !word.startsWith('-'));
const flags = process.argv.slice(2).filter((word) => word.startsWith('-'));

for (const target of chosen.length ? chosen : TARGETS) {
  if (!TARGETS.includes(target)) throw new Error(`the targets are ${TARGETS.join(', ')}`);
  const usual = ['-max_total_time=1200', '-print_final_stats=1'];
  const command = fuzzCommand(target, join(dirname(compiler), 'fuzz', target), [...usual, ...flags]);
  if (spawnSync(...command, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
