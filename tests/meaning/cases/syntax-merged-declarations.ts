// A bare name may mean a member from another declaration of the same enum or namespace.
// expect: 32125, 32145

export const gain = 100, Low = 50;

enum Level { Low = 1 }
enum Level { Middle = Low + 1, High = Level.Middle + 1 }

namespace Tone.Curve {
  export const [bias] = [5];
}
namespace Tone {
  export const gain = 20;
  export const floor = 100;
}
namespace Tone.Curve {
  const settings = { floor };
  export function apply(x: number) {
    'use gpu';
    const floor = settings.floor;
    return x * gain + floor + bias;
  }
}

export const f = (k: number) => {
  'use gpu';
  return Level.High * 10000 + Level.Middle * 1000 + Tone.Curve.apply(k) + Tone.Curve.bias - 5;
};
