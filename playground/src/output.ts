// The generated code, and its sizes.
import { EditorState } from '@codemirror/state';
import { EditorView, placeholder } from '@codemirror/view';
import { find, toast } from './dom.ts';
import { highlighting, scriptLanguage, shaderLanguage } from './languages.ts';
import type { Settings } from './link.ts';
import type { Listings } from './protocol.ts';
import { sections } from './sections.ts';

const READING = [
  highlighting, EditorState.readOnly.of(true), placeholder('The code appears when the source compiles.'),
  EditorView.contentAttributes.of({ 'aria-label': 'Generated code', inputmode: 'none' }),
];

const bytes = (count: number) => `${count.toLocaleString('en')} B`;

function showSizes(listings: Listings) {
  const largest = Math.max(1, listings.readable.size, listings.minified.size);
  for (const [form, { size, gzipped }] of Object.entries(listings)) {
    find(`#${form} .raw`).textContent = size ? bytes(size) : '';
    find(`#${form} .gzipped`).textContent = size ? `${bytes(gzipped)} gzipped` : '';
    find(`#${form}`).style.setProperty('--share', String(size / largest));
  }
}

export async function copy(text: string, what: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    toast('The browser does not let this page copy');
  }
}

export class Output {
  readonly #view = new EditorView({ parent: find('#output') });
  #kind = '';

  constructor() {
    find('#copy').addEventListener('click', () => copy(this.#view.state.doc.toString(), 'Code'));
  }

  clear() {
    const nothing = { text: '', size: 0, gzipped: 0 };
    this.#view.setState(EditorState.create({ extensions: READING }));
    this.#kind = '';
    showSizes({ readable: nothing, minified: nothing });
    find('#took').textContent = '';
  }

  /** Keeps the scroll position while the kind of code stays the same. */
  show(listings: Listings, milliseconds: number, settings: Settings) {
    const isMinifier = settings.mode === 'minify';
    const form = isMinifier ? 'minified' : settings.form;
    const { text } = listings[form];
    const kind = JSON.stringify(settings);
    const language = settings.view === 'js' && !isMinifier ? scriptLanguage : shaderLanguage;
    const layout = form === 'minified' ? EditorView.lineWrapping : settings.view === 'shader' ? sections : [];
    if (kind === this.#kind) this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
    else this.#view.setState(EditorState.create({ doc: text, extensions: [language, READING, layout] }));
    this.#kind = kind;
    showSizes(listings);
    find('#took').textContent = `${isMinifier ? 'minified' : 'compiled'} in ${Math.max(1, Math.round(milliseconds))} ms`;
  }
}
