// Suggests names as the user types: what `d`, `std` and `tgpu` have, a `renderFn`'s built-ins, and the source's own.
import { autocompletion, type CompletionContext } from '@codemirror/autocomplete';
import { completionPath, localCompletionSource } from '@codemirror/lang-javascript';

/** build.mjs takes these from the `typegpu` package. */
declare const TYPEGPU_MEMBERS: Record<string, string[]>;

const MEMBERS = new Map([...Object.entries(TYPEGPU_MEMBERS), ['Math', Object.getOwnPropertyNames(Math)]]);
const INPUTS = ['$vertexIndex', '$instanceIndex', '$fragCoord', '$frontFacing', '$primitiveIndex', '$sampleIndex', '$sampleMask'];
const OUTPUTS = ['$position', '$clipDistances', '$fragDepth', '$sampleMask', '$pointSize'];

function namesAfter(path: readonly string[], start: string) {
  if (start.startsWith('$')) return path.length ? start.length > 1 && INPUTS : OUTPUTS;
  return MEMBERS.get(path.join('.'));
}

function members(context: CompletionContext) {
  const typed = completionPath(context);
  const names = typed && namesAfter(typed.path, typed.name);
  return names ? { from: context.pos - typed.name.length, options: names.map((label) => ({ label })) } : null;
}

export const completion = autocompletion({ override: [members, localCompletionSource], icons: false });
