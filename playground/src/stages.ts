// Each line's stage in the editor: a tint, its name in the margin, and the reason on hover and for the cursor's line.
import { RangeSet, StateEffect, StateField, type EditorState, type Text } from '@codemirror/state';
import { Decoration, EditorView, GutterMarker, gutter, hoverTooltip } from '@codemirror/view';
import { element, prose } from './dom.ts';
import type { Stage, StagedLine } from './protocol.ts';

const LABELS: Record<Stage, { long: string; short: string; where: string }> = {
  unused: { long: 'unused', short: 'none', where: 'nowhere' },
  constant: { long: 'constant', short: 'const', where: 'in the compiler' },
  cpu: { long: 'CPU', short: 'CPU', where: 'on the CPU' },
  vertex: { long: 'vertex', short: 'vert', where: 'per vertex' },
  fragment: { long: 'fragment', short: 'frag', where: 'per fragment' },
  compute: { long: 'compute', short: 'comp', where: 'per invocation' },
};

function badge(stage: Stage) {
  const { long, short } = LABELS[stage];
  return element('span', { className: `badge stage-${stage}` },
    element('span', { className: 'long' }, long), element('span', { className: 'short' }, short));
}

function reasons({ stage, stages, reason, values }: StagedLine) {
  const rows = values.some((value) => value.stage === stage)
    ? values.map((value) => [badge(value.stage), element('span', {}, ...prose(`\`${value.name}\`: ${value.reason}.`))])
    : [[badge(stage), element('span', {}, ...prose(`${reason.replace(/^./, (first) => first.toUpperCase())}.`))]];
  const earlier = stages.filter((other) => other !== stage && other !== 'unused').map((other) => LABELS[other].where);
  if (earlier.length) rows.at(-1)![1]!.append(` Part of the line runs ${earlier.join(' and ')}.`);
  return rows.map((row) => element('p', { className: 'reason' }, ...row));
}

class StageMarker extends GutterMarker {
  readonly stage: Stage;

  constructor(stage: Stage) {
    super();
    this.stage = stage;
  }

  override eq = (other: StageMarker) => other.stage === this.stage;
  override toDOM = () => badge(this.stage);
}

export const setStages = StateEffect.define<StagedLine[]>();

function decorate(doc: Text, lines: StagedLine[]) {
  const tint = (line: StagedLine) =>
    Decoration.line({ class: `staged stage-${line.stage}`, line }).range(doc.line(line.line).from);
  return Decoration.set(lines.filter(({ line }) => line <= doc.lines).map(tint), true);
}

/** The marks follow edits, so they stay in place while the text does not compile. */
const marks = StateField.define({
  create: () => Decoration.none,
  update(old, { changes, effects, newDoc }) {
    const given = effects.find((effect) => effect.is(setStages));
    return given ? decorate(newDoc, given.value) : old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function stagedLineAt(state: EditorState, position: number): StagedLine | undefined {
  const { from } = state.doc.lineAt(position);
  const mark = state.field(marks).iter(from);
  return mark.from === from ? mark.value?.spec.line : undefined;
}

const margin = gutter({
  class: 'stage-gutter',
  markers({ state }) {
    const markers = [];
    for (const mark = state.field(marks).iter(); mark.value; mark.next())
      markers.push(new StageMarker(mark.value.spec.line.stage).range(mark.from));
    return RangeSet.of(markers);
  },
});

const hover = hoverTooltip(({ state }, position) => {
  const line = stagedLineAt(state, position);
  if (!line) return null;
  const { from, to, text } = state.doc.lineAt(position);
  const create = () => ({ dom: element('div', { className: 'reasons' }, ...reasons(line)) });
  return { pos: from + text.search(/\S|$/), end: to, above: true, create };
}, { hideOnChange: true });

/** `status` shows the cursor's line, for the keyboard and for touch. It keeps its first contents for other lines. */
export function stageDisplay(status: HTMLElement) {
  const hint = [...status.childNodes];
  let shown: StagedLine | undefined;
  const follow = EditorView.updateListener.of(({ state }) => {
    const line = stagedLineAt(state, state.selection.main.head);
    if (line !== shown) status.replaceChildren(...(line ? reasons(line) : hint));
    shown = line;
  });
  return () => [marks, margin, hover, follow];
}
