// The page's state in the address's fragment, which no server sees: `#example=lit`, or `#code=…` with the source
// deflated. A link is anybody's text, so each field is checked.

export const CHOICES = {
  mode: ['compile', 'minify'],
  target: ['wgsl', 'glsl-es', 'glsl'],
  view: ['shader', 'js', 'c'],
  form: ['readable', 'minified'],
} as const;

export type Settings = { -readonly [Name in keyof typeof CHOICES]: (typeof CHOICES)[Name][number] };

/** It has a source, or else may name an example. */
export interface Link {
  settings: Settings;
  source?: string;
  example?: string | undefined;
}

const LONGEST_SOURCE = 4 << 20;

/** What `valueOf` does not give, or gives wrongly, is the first choice. */
export function settingsFrom(valueOf: (name: string) => unknown) {
  const chosen = Object.entries(CHOICES).map(([name, choices]) =>
    [name, choices.find((choice) => choice === valueOf(name)) ?? choices[0]]);
  return Object.fromEntries(chosen) as Settings;
}

/** Fails as soon as too much has come through. */
function limited() {
  let length = 0;
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((length += chunk.length) > LONGEST_SOURCE) throw new RangeError('too long');
      output.enqueue(chunk);
    },
  });
}

async function pack(source: string) {
  const deflated = await new Response(new Blob([source]).stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const binary = Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function unpack(code: string) {
  const deflated = Uint8Array.from(atob(code.replaceAll('-', '+').replaceAll('_', '/')), (character) => character.charCodeAt(0));
  const inflated = new Blob([deflated]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(inflated.pipeThrough(limited())).text();
}

/** Throws if the source is damaged or too long. */
export async function readLink(fragment: string): Promise<Link> {
  const fields = new URLSearchParams(fragment.slice(1));
  const settings = settingsFrom((name) => fields.get(name));
  const code = fields.get('code');
  return code === null ? { settings, example: fields.get('example') ?? undefined } : { settings, source: await unpack(code) };
}

export async function writeLink({ settings, source, example }: Link) {
  const usual: Record<string, string> = settingsFrom(() => undefined);
  const fields = new URLSearchParams(Object.entries(settings).filter(([name, value]) => value !== usual[name]));
  if (example) fields.set('example', example);
  else fields.set('code', await pack(source ?? ''));
  return `#${fields}`;
}
