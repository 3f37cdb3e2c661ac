// Wraps long lines, and starts each continuation to the right of its line's own indentation.
import type { Text } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

const DEEPEST = 24; // columns, so that a narrow editor has room left

function indentsOf(doc: Text) {
  const marks = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, text } = doc.line(number);
    const indent = Math.min(text.search(/[^ ]|$/), DEEPEST);
    if (indent) marks.push(Decoration.line({ attributes: { style: `--indent: ${indent}ch` } }).range(from));
  }
  return Decoration.set(marks);
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.compute(['doc'], ({ doc }) => indentsOf(doc))];
