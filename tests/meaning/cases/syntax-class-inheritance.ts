// Methods find `super`, getters and static members.
// expect: 209.5, 419.5

class Shape {
  static unit = 2;
  constructor(protected size: number) {}
  get scaled() {
    return this.size * Shape.unit;
  }
  area(x: number) {
    'use gpu';
    return this.scaled * x;
  }
}
class Ring extends Shape {
  #hole = 0.5;
  constructor(size: number) {
    super(size + 1);
  }
  area(x: number) {
    'use gpu';
    return super.area(x) - this.#hole;
  }
}
const shapes = [new Shape(1), new Ring(4)];

export const f = (k: number) => {
  'use gpu';
  let sum = 0;
  for (const shape of shapes) sum = sum * 100 + shape.area(k);
  return sum;
};
