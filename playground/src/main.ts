// Joins the parts: a link or an edit gives a source, the compiler's worker gives results, and the panes show them.
import type { Compiling } from './compile.worker.ts';
import { find, toast } from './dom.ts';
import { Editor } from './editor.ts';
import { fetchExample, markExample } from './gallery.ts';
import { readLink, settingsFrom, writeLink, type Link, type Settings } from './link.ts';
import { copy, Output } from './output.ts';
import { Picture } from './picture.ts';
import type { Compiled } from './protocol.ts';
import { messageOf, Remote } from './remote.ts';

const TYPING_PAUSE = 150; // milliseconds
const NOTHING_DRAWS = 'Nothing here draws. Export a `renderFn` or a fragment function of `uv`, or make a render pipeline.';

const compiler = new Remote<Compiling>({ script: 'compile.worker.js', title: 'The compiler', seconds: 10 });
const editor = new Editor(edited);
const output = new Output();
const picture = new Picture();
const form = find<HTMLFormElement>('#settings');

/** What was last open in each mode. */
const drafts = new Map<Settings['mode'], Link>();
let example: string | undefined; // until its text is edited
let settings = settingsFrom(() => undefined);
let version = 0; // of the text and the settings
let typingTimer = 0;
let isCompiling = false;

const currentLink = (): Link => (example ? { settings, example } : { settings, source: editor.text });

function show({ problems, listings, milliseconds = 0, lines, scene }: Compiled, source: string) {
  editor.showProblems(problems);
  document.body.classList.toggle('stale', !listings);
  if (listings) output.show(listings, milliseconds, settings);
  if (lines) editor.showStages(lines);
  if (scene) picture.show(scene, source);
  else if (listings) picture.clear(NOTHING_DRAWS);
  else picture.awaitSource();
}

const failure = (error: unknown): Compiled => ({
  problems: [{ severity: 'error', line: 0, column: 0, message: messageOf(error), help: 'edit the source to try again' }],
});

/** One compilation runs at a time, and only that of the latest text is shown. */
async function compile() {
  if (isCompiling) return;
  isCompiling = true;
  for (let done = -1; done !== version;) {
    done = version;
    const source = editor.text;
    const compiled = await compiler.call(settings.mode, { source, settings }).catch(failure);
    if (done === version) show(compiled, source);
  }
  isCompiling = false;
  document.body.ariaBusy = 'false';
}

function touch() {
  version++;
  document.body.ariaBusy = 'true';
}

async function updateAddress() {
  const before = version;
  const fragment = await writeLink(currentLink());
  if (before === version) history.replaceState(null, '', fragment);
}

function edited() {
  touch();
  markExample((example = undefined));
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => Promise.all([compile(), updateAddress()]), TYPING_PAUSE);
}

/** There is no JavaScript host for desktop GLSL. */
function apply(wanted: Settings) {
  const hasScript = wanted.target !== 'glsl';
  settings = wanted.view === 'js' && !hasScript ? { ...wanted, view: 'c' } : wanted;
  for (const [name, value] of Object.entries(settings)) (form.elements.namedItem(name) as RadioNodeList).value = value;
  find<HTMLInputElement>('[name=view][value=js]').disabled = !hasScript;
  document.body.dataset.mode = settings.mode;
  touch();
  compile();
}

async function open(link: Link) {
  const before = version;
  const opened = link.source === undefined ? await fetchExample(link) : { source: link.source, name: undefined };
  if (before !== version) return;
  if (document.body.dataset.mode) drafts.set(settings.mode, currentLink());
  markExample((example = opened.name));
  editor.open(opened.source, link.settings.mode);
  output.clear();
  picture.reset();
  apply(link.settings);
}

async function openAddress() {
  touch();
  const link = await readLink(location.hash).catch(() => {
    toast('This link is damaged, or was cut short');
    return readLink('');
  });
  await open(link).catch((error) => editor.showProblems(failure(error).problems));
}

async function changeSettings() {
  touch();
  const data = new FormData(form);
  const wanted = settingsFrom((name) => data.get(name));
  if (wanted.mode === settings.mode) apply(wanted);
  else await open(drafts.get(wanted.mode) ?? { settings: wanted });
  await updateAddress();
}

/** A shared link always carries the text, so that it outlives the gallery. */
async function share() {
  await copy(new URL(await writeLink({ settings, source: editor.text }), location.href).href, 'Link');
}

document.addEventListener('change', ({ target }) => (target as HTMLInputElement).form === form && changeSettings());
find('#share').addEventListener('click', share);
addEventListener('hashchange', openAddress);
await openAddress();
