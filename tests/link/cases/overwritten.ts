// A pipeline sees the values that its function has at that point, and not those that it ends with.
// outcomes: specialized, specialized, specialized, typegpu, specialized
// generator: needed
import { d, std } from 'typegpu';
import { output } from './lib/harness.ts';

const increment = (x: number) => { 'use gpu'; return x + 1; };
const twice = (x: number) => { 'use gpu'; return x * 2; };

export async function run(root) {
  const out = output(root, 8);
  const apply = (place: number, operation) =>
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[place] = operation(d.f32(5)); }).dispatchThreads();

  let operation = increment;
  const options = { operation: increment };
  apply(0, operation);
  apply(1, options.operation);
  operation = options.operation = twice;
  apply(2, operation);

  let axis = 'x';
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[3] = axis === 'x' ? 1 : 2; }).dispatchThreads();
  axis = 'y';

  let source = root.createMutable(d.f32, 1), target = root.createMutable(d.f32, 10);
  const swap = () => { [source, target] = [target, source]; };
  const step = () => root.createGuardedComputePipeline(() => { 'use gpu'; target.$ += source.$; out.$[4] = target.$; }).dispatchThreads();
  step();
  swap();
  step();

  const create = (format) => root.createTexture({ size: [1, 1], format }).$usage('sampled');
  let texture = create('rgba8unorm');
  const replace = () => { texture = create('rgba8uint'); };
  function sample() {
    texture.write(new Uint8Array([51, 0, 0, 0]));
    const view = texture.createView();
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[5] += d.f32(std.textureLoad(view.$, d.vec2u(), 0).x); }).dispatchThreads();
  }
  sample();
  replace();
  sample();

  let lit = root.createMutable(d.f32, 1), saved;
  const save = () => { lit = root.createMutable(d.f32, 2); saved = lit; };
  const moveOn = () => { lit = root.createMutable(d.f32, 3); };
  const read = () => root.createGuardedComputePipeline(() => { 'use gpu'; out.$[6] += saved.$ * 10 + lit.$; }).dispatchThreads();
  save();
  read();
  moveOn();
  read();
  return out.read();
}
