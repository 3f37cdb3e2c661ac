// What every random program can use: a few types, a buffer, module variables, and functions that record what they see.

/** For each type of object, the ways to reach a part, and the part's type. */
export const TYPES = {
  'd.vec2i': { members: { x: 'number', y: 'number' } },
  Body: { members: { at: 'd.vec2i', to: 'd.vec2i', age: 'number' } },
  Trail: { element: 'd.vec2i', length: 3 },
  Crowd: { element: 'Body', length: 2 },
  Team: { members: { lead: 'Body', trail: 'Trail' } },
  Counts: { element: 'number', length: 3 },
  Store: { members: { crowd: 'Crowd', team: 'Team', trail: 'Trail' } },
};

export const WORLD = `const Body = d.struct({ at: d.vec2i, to: d.vec2i, age: d.i32 });
const Trail = d.arrayOf(d.vec2i, 3);
const Crowd = d.arrayOf(Body, 2);
const Team = d.struct({ lead: Body, trail: Trail });
const Counts = d.arrayOf(d.i32, 3);
const Store = d.struct({ crowd: Crowd, team: Team, trail: Trail });

const store = root.createMutable(Store);
const tile = tgpu.workgroupVar(Trail);
const cursor = tgpu.privateVar(d.vec2i, d.vec2i(1, 2));
const spare = tgpu.privateVar(Body, Body({ at: d.vec2i(3, 4), to: d.vec2i(5, 6), age: 7 }));
const trace = tgpu.privateVar(d.i32, 0);

const see = (n) => {
  'use gpu';
  trace.$ = (trace.$ * 31 + n) & 0xfffff;
};
const run = (f, k) => {
  'use gpu';
  tile.$ = Trail();
  f(k);
  return trace.$;
};
`;

export const WORLD_NAMES = [...WORLD.matchAll(/^const (\w+)/gm)].map(([, name]) => name).join(', ');

/** The buffer's contents as the GPU lays them out. A Body ends with four bytes of padding. */
export function wordsOf({ crowd, team, trail }) {
  const vector = (v) => [v.x, v.y];
  const body = ({ at, to, age }) => [...vector(at), ...vector(to), age | 0, 0];
  return [...crowd.flatMap(body), ...body(team.lead), ...team.trail.flatMap(vector), ...trail.flatMap(vector)];
}
