/** A seeded source of random choices. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 up to 1. */
  next() {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(count) {
    return Math.floor(this.next() * count);
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Calls one of `[weight, make]`, and others in turn while it gives nothing. */
  choose(options) {
    const total = options.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let rest = this.next() * total;
      const made = options.find(([weight]) => (rest -= weight) < 0)?.[1]();
      if (made) return made;
    }
  }
}
