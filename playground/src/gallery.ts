// The examples. index.html lists them, each as a link, and their texts are files in gallery/.
import type { Link } from './link.ts';

const entries = [...document.querySelectorAll<HTMLAnchorElement>('#gallery a')].map((anchor) => {
  const fields = new URLSearchParams(anchor.hash.slice(1));
  return { anchor, name: fields.get('example'), isWgsl: fields.get('mode') === 'minify' };
});

/** The one that the link names, or else the first for its mode. */
export async function fetchExample({ example, settings }: Link) {
  const isWgsl = settings.mode === 'minify';
  const fitting = entries.filter((entry) => entry.isWgsl === isWgsl);
  const name = (fitting.find((entry) => entry.name === example) ?? fitting[0]!).name!;
  const response = await fetch(`gallery/${name}.${isWgsl ? 'wgsl' : 'ts'}`);
  if (!response.ok) throw new Error(`the example \`${name}\` could not be loaded`);
  return { name, source: await response.text() };
}

export function markExample(current: string | undefined) {
  for (const { anchor, name } of entries) anchor.ariaCurrent = name === current ? 'page' : null;
}
