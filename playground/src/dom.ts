// Elements are only ever made from text nodes here, never from markup, since names and messages come from a link.

export function find<Found extends HTMLElement = HTMLElement>(selector: string) {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made as HTMLElementTagNameMap[Tag];
}

/** A message of the compiler's, in which backticks mark code. */
export const prose = (text: string) => text.split('`').map((piece, i) => (i % 2 ? element('code', {}, piece) : piece));

let toastTimer = 0;

/** Shows a few words for a moment, and has a screen reader say them. */
export function toast(text: string) {
  const place = find('#toast');
  place.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (place.textContent = ''), 4000);
}
