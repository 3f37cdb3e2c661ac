// Edges each part of a readable shader with the colour that its lines have in the source. The part's own first line says
// the same in words.
import type { Text } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import type { Stage } from './protocol.ts';

const OPENINGS: [Stage, RegExp][] = [
  ['cpu', /^struct Uniforms\b|^layout.* uniform uniformsBlock\b/],
  ['vertex', /^@vertex\b/],
  ['fragment', /^@fragment\b/],
  ['compute', /^@compute\b/],
];
const GLSL_FILES: Record<string, Stage> = { vert: 'vertex', frag: 'fragment', comp: 'compute' };

/** GLSL has a `main` in each file, whose heading tells the stage. */
function edgesOf(doc: Text) {
  const edges = [];
  let [stage, stageOfMain]: (Stage | undefined)[] = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, text } = doc.line(number);
    stageOfMain = GLSL_FILES[/^\/\/ .*\.(vert|frag|comp)$/.exec(text)?.[1] ?? ''] ?? stageOfMain;
    stage ??= text.startsWith('void main(') ? stageOfMain : OPENINGS.find(([, opening]) => opening.test(text))?.[0];
    if (stage) edges.push(Decoration.line({ class: `section stage-${stage}` }).range(from));
    if (/^(\S.*)?\}[^{]*$/.test(text)) stage = undefined;
  }
  return Decoration.set(edges);
}

export const sections = EditorView.decorations.compute(['doc'], ({ doc }) => edgesOf(doc));
