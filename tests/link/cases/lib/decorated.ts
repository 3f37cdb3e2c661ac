import { d } from 'typegpu';

const Pair = d.struct({ left: d.f32, right: d.f32 });
const sized = (schema) => (target) => Object.assign(target, { size: d.sizeOf(schema) });

@sized(Pair)
export class Decorated {}
