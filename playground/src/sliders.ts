// A slider for each number, and a box to tick for each boolean, of the host values that the page does not supply itself.
import { element, find } from './dom.ts';
import { type Input, lastKeyOf } from './protocol.ts';

const MOST_SHOWN = 32;
const COLOUR_NAME = /colou?r|tint|albedo|background|ambient|diffuse/i;

/** The least of 1, 2, 5, 10, 20… that is no smaller. */
function roundUp(value: number) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= value)!;
}

const isInteger = (type: string) => /^([iu]32|vec\d[iu])$/.test(type);

/** A comment such as `// 0 to 8`, on a line that sets the input's last name. */
function statedRange({ name }: Input, source: string) {
  const key = lastKeyOf(name);
  for (const [, code = '', low, high] of source.matchAll(/^(.{1,200})\/\/ *(-?[\d.]+) to (-?[\d.]+)/gm))
    if (Number(low) < Number(high) && /([\w$]+) *[:=]/.exec(code)?.[1] === key) return [Number(low), Number(high)];
}

/** Where the source declares it, or else its variable. A buffer's members keep the buffer's order. */
function positionOf({ place, name }: Input, source: string) {
  const [variable, key] = name.split('.');
  const start = source.indexOf(`${place ? 'const' : 'let'} ${variable}`);
  return key && !place ? Math.max(start, source.indexOf(`${key}:`, start)) : start;
}

function guessedRange({ type, initial }: Input) {
  const largest = Math.max(...initial.map(Math.abs));
  const high = isInteger(type) ? roundUp(Math.max(10, 2 * largest)) : largest <= 1 ? 1 : roundUp(2 * largest);
  return [initial.some((value) => value < 0) ? -high : 0, high];
}

const readoutOf = (type: string, values: number[]) =>
  values.map((value) => (type.includes('bool') ? value > 0 : Number(value.toPrecision(3)))).join(', ');

const numberIn = ({ type, checked, valueAsNumber }: HTMLInputElement) => (type === 'checkbox' ? Number(checked) : valueAsNumber);

const hexOf = (values: number[]) =>
  `#${values.map((value) => Math.round(255 * Math.min(Math.max(value, 0), 1)).toString(16).padStart(2, '0')).join('')}`;
const channelsOf = (hex: string) => hex.match(/\w\w/g)!.map((digits) => parseInt(digits, 16) / 255);

class Control {
  readonly values: number[];
  readonly element;
  readonly #type;
  readonly #readout = element('span', { className: 'value' });
  readonly #sliders: HTMLInputElement[];
  readonly #swatch: HTMLInputElement;

  constructor(input: Input, [low = 0, high = 1]: number[], onMove: () => void) {
    const { name, type, initial } = input;
    this.values = [...initial];
    this.#type = type;
    const set = (first: number, values: number[]) => {
      this.values.splice(first, values.length, ...values);
      this.#refresh();
      onMove();
    };
    this.#sliders = initial.map((_, i) => element('input', {
      type: type.includes('bool') ? 'checkbox' : 'range',
      min: `${low}`, max: `${high}`, step: `${isInteger(type) ? 1 : roundUp((high - low) / 100) / 2}`,
      ariaLabel: initial.length > 1 ? `${name}.${'xyzw'[i]}` : name,
      oninput: () => set(i, [numberIn(this.#sliders[i]!)]),
    }));
    this.#swatch = element('input', {
      type: 'color', ariaLabel: `Pick ${name}`, hidden: !(COLOUR_NAME.test(name) && /^vec[34]f$/.test(type)),
      oninput: () => set(0, channelsOf(this.#swatch.value)),
    });
    this.element = element('li', {},
      element('div', {}, element('code', {}, name), this.#swatch, this.#readout), element('div', {}, ...this.#sliders));
    this.#refresh();
  }

  #refresh() {
    this.#readout.textContent = readoutOf(this.#type, this.values);
    if (!this.#swatch.hidden) this.#swatch.value = hexOf(this.values.slice(0, 3));
    for (const [i, slider] of this.#sliders.entries()) {
      Object.assign(slider, { value: `${this.values[i]}`, checked: this.values[i] });
      const [low, high] = [Number(slider.min), Number(slider.max)];
      slider.style.setProperty('--share', `${(slider.valueAsNumber - low) / (high - low)}`);
    }
  }
}

export class Sliders {
  readonly #onMove;
  #byDeclaration = new Map<string, Control>();
  #byName = new Map<string, Control>();

  constructor(onMove: () => void) {
    this.#onMove = onMove;
  }

  /** A slider keeps its place for as long as the source says the same about its input. */
  show(inputs: Input[], source: string) {
    const old = this.#byDeclaration;
    [this.#byDeclaration, this.#byName] = [new Map(), new Map()];
    const shown = inputs.filter(({ type }) => !type.startsWith('mat')).slice(0, MOST_SHOWN);
    for (const input of shown.sort((a, b) => positionOf(a, source) - positionOf(b, source))) {
      const range = statedRange(input, source) ?? guessedRange(input);
      const declaration = JSON.stringify([input, range]);
      const control = old.get(declaration) ?? new Control(input, range, this.#onMove);
      this.#byDeclaration.set(declaration, control);
      this.#byName.set(input.name, control);
    }
    // Putting the same elements in again would take the focus from them.
    const [list, items] = [find('#sliders'), [...this.#byName.values()].map((control) => control.element)];
    const isSame = items.length === list.children.length && items.every((item, i) => item === list.children[i]);
    if (!isSame) list.replaceChildren(...items);
  }

  valueOf({ name, initial }: Input) {
    return this.#byName.get(name)?.values ?? initial;
  }
}
