// The source's editor, with its errors in place and listed below. Tab is not bound, so that it leaves the editor.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { completion } from './completion.ts';
import { element, find, prose } from './dom.ts';
import { highlighting, scriptLanguage, shaderLanguage } from './languages.ts';
import type { Settings } from './link.ts';
import type { Place, Problem, StagedLine } from './protocol.ts';
import { setStages, stageDisplay } from './stages.ts';
import { wrapping } from './wrapping.ts';

const EDITING = [
  history(), bracketMatching(), closeBrackets(), indentOnInput(), highlighting, highlightSpecialChars(),
  lineNumbers(), highlightActiveLineGutter(), wrapping,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
  EditorView.scrollMargins.of(() => ({ bottom: find('#remarks').offsetHeight })), // which cover the editor on a phone
  EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
];
const MOST_LISTED = 50;

const helpOf = ({ help }: Problem) => (help ? [element('p', { className: 'help' }, ...prose(`help: ${help}`))] : []);

export class Editor {
  readonly #view = new EditorView({ parent: find('#editor') });
  readonly #stages = stageDisplay(find('#status'));
  readonly #onEdit;

  constructor(onEdit: () => void) {
    this.#onEdit = EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit());
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with no history and no marks. */
  open(text: string, mode: Settings['mode']) {
    const language = mode === 'minify' ? shaderLanguage : [scriptLanguage, completion, this.#stages()];
    this.#view.setState(EditorState.create({ doc: text, extensions: [language, EDITING, this.#onEdit] }));
    this.#view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  showStages(lines: StagedLine[]) {
    this.#view.dispatch({ effects: setStages.of(lines) });
  }

  showProblems(problems: Problem[]) {
    const marks = problems.filter(({ line }) => line).map((problem) => ({
      ...this.#rangeAt(problem),
      severity: problem.severity,
      message: problem.message,
      renderMessage: () => element('div', {}, element('p', {}, ...prose(problem.message)), ...helpOf(problem)),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
    find('#problems').replaceChildren(...problems.slice(0, MOST_LISTED).map((problem) => this.#listed(problem)));
  }

  /** The word that starts there, or else one character. */
  #rangeAt({ line, column }: Place) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const start = Math.max(0, Math.min(column - 1, text.length - 1));
    const length = /^([\p{ID_Continue}$.]+|.)/u.exec(text.slice(start))?.[0].length ?? 0;
    return { from: from + start, to: from + start + length };
  }

  #jumpTo(place: Place) {
    if (!place.line) return [];
    const onclick = () => {
      this.#view.dispatch({ selection: { anchor: this.#rangeAt(place).from }, scrollIntoView: true });
      this.#view.focus();
    };
    const ariaLabel = `Go to line ${place.line}`;
    return [element('button', { className: 'place', ariaLabel, onclick }, `${place.line}:${place.column}`)];
  }

  #listed(problem: Problem) {
    const row = (label: string, said: Place & { message: string }) =>
      element('p', { className: label }, element('b', {}, label), ' ', ...this.#jumpTo(said), ' ', ...prose(said.message));
    const notes = (problem.notes ?? []).map((note) => row('note', note));
    return element('li', {}, row(problem.severity, problem), ...notes, ...helpOf(problem));
  }
}
