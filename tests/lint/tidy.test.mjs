// clang-tidy, which also gives clang's own warnings.
// builds: optimised
import { availableParallelism } from 'node:os';
import { suite } from '../rig.mjs';
import { FLAGS, lint, units } from './files.mjs';

const command = ['clang-tidy', '--quiet', '--checks=clang-diagnostic-*', '{}', '--', ...FLAGS];
await suite({
  'clang-tidy': () => lint('xargs', [`-P${availableParallelism()}`, '-I{}', ...command], { input: units.join('\n') }),
});
