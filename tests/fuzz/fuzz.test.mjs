// A short, seeded run of each libFuzzer target. `make fuzz` is the long one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execute, scratch, tally } from '../rig.mjs';
import { fuzzCommand, TARGETS } from './targets.mjs';

const RUNS = 3000;

await tally(TARGETS, (target) => {
  // Values that the code compares include addresses, so using them would make each run different.
  const flags = ['-seed=1', `-runs=${RUNS}`, '-use_cmp=0', '-reload=0'];
  const { status, stderr } = execute(...fuzzCommand(target, join(scratch, target), flags), { timeout: 600_000 });
  assert.equal(status, 0, stderr.replace(/^(#\d|INFO).*\n/gm, ''));
  assert.match(stderr, new RegExp(`^Done ${RUNS} runs`, 'm'));
});
