// Host code runs loops, closures, classes and collections to build constants.
// expect: 22531.7442, 12532.9026

function kernel(radius: number) {
  const weights = [];
  let sum = 0;
  for (let i = -radius; i <= radius; i++) {
    const weight = Math.exp(-(i * i) / 2);
    weights.push(weight);
    sum += weight;
  }
  return weights.map((weight) => weight / sum);
}
function lengths(words: string[]) {
  const byWord = new Map<string, number>();
  words.forEach((word) => byWord.set(word, word.length));
  const seen = new Set([...byWord.values()]);
  return { ...Object.fromEntries(byWord), distinct: seen.size };
}
const weights = kernel(2);
const { one, three, distinct } = lengths(`one two ${'three'}`.split(' '));
const packed = new Float32Array([0.5, 1.5, 2.5]);
const order = [3, 1, 2].toSorted((a, b) => b - a);

export const f = (k: number) => {
  'use gpu';
  return weights[k] + one * 10 + three * 100 + distinct * 1000 + packed[k] + order[k] * 10000;
};
