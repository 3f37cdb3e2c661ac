// The mesh that a program is drawn on, chosen by its attributes.
import type { Attribute, Drawable } from './protocol.ts';

type Vector = [number, number, number];
type Vertex = Record<string, number[]>;
type Numbers = Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

const [ALONG, AROUND, THICKNESS] = [240, 24, 0.26];
const INSTANCES = 1500;

const add = (a: Vector, b: Vector, scale: number) => a.map((value, i) => value + scale * b[i]!) as Vector;
const cross = ([a, b, c]: Vector, [x, y, z]: Vector): Vector => [b * z - c * y, c * x - a * z, a * y - b * x];
const normalize = (a: Vector) => add([0, 0, 0], a, 1 / Math.hypot(...a));

function trefoil(turns: number): Vector {
  const angle = 2 * Math.PI * turns;
  const radius = 1 + 0.38 * Math.cos(3 * angle);
  return [radius * Math.sin(2 * angle), radius * Math.cos(2 * angle), 0.42 * Math.sin(3 * angle)];
}

function knotVertex(u: number, v: number): Vertex {
  const centre = trefoil(u);
  const tangent = normalize(add(trefoil(u + 1e-4), centre, -1));
  const side = normalize(cross(tangent, [0, 0, 1]));
  const angle = 2 * Math.PI * v;
  const normal = add(add([0, 0, 0], side, Math.cos(angle)), cross(side, tangent), Math.sin(angle));
  return { position: [...add(centre, normal, THICKNESS), 1], normal, tangent: [...tangent, 1], uv: [8 * u, v] };
}

const squareVertex = (u: number, v: number): Vertex => ({ position: [2 * u - 1, 2 * v - 1, 0, 1], uv: [u, v] });

function grid(columns: number, rows: number, vertexAt: (u: number, v: number) => Vertex) {
  const [vertices, indices]: [Vertex[], number[]] = [[], []];
  for (let column = 0; column <= columns; column++) {
    for (let row = 0; row <= rows; row++) {
      const [here, beside] = [vertices.length, vertices.length + rows + 1];
      if (column < columns && row < rows) indices.push(here, beside, here + 1, here + 1, beside, beside + 1);
      vertices.push(vertexAt(column / columns, row / rows));
    }
  }
  return { vertices, indices: Uint32Array.from(indices) };
}

const MESHES = {
  knot: grid(ALONG, AROUND, knotVertex),
  square: grid(1, 1, squareVertex),
  none: { vertices: [], indices: Uint32Array.of(0, 1, 2, 3, 4, 5) }, // enough for one triangle or two, by index
};

const componentsOf = ({ format }: Attribute) => Number(/x(\d)$/.exec(format)?.[1] ?? 1);

function meshFor(attributes: Attribute[]) {
  const ofVertices = attributes.filter(({ stepMode }) => stepMode === 'vertex');
  const isSolid = (attribute: Attribute) => ['position', 'normal'].includes(attribute.name) && componentsOf(attribute) > 2;
  return ofVertices.some(isSolid) ? MESHES.knot : ofVertices.length ? MESHES.square : MESHES.none;
}

/** From 0 to 1, and the same on every visit. */
const noise = (seed: number) => Math.abs(Math.sin(12.9898 * seed + 1) * 43758.5453) % 1;

/** An attribute that the mesh lacks gets noise: floats below 1, or integers below 4. */
function column(attribute: Attribute, rows: Vertex[]): Numbers {
  const components = componentsOf(attribute);
  const isFloat = !attribute.format.includes('int');
  const numberAt = (_: unknown, i: number) => {
    const row = rows[Math.floor(i / components)]!;
    if (Object.hasOwn(row, attribute.name)) return row[attribute.name]![i % components] ?? 0;
    return noise(i + attribute.location / 16) * (isFloat ? 1 : 4);
  };
  const shape = { length: rows.length * components };
  return isFloat ? Float32Array.from(shape, numberAt) : Uint32Array.from(shape, numberAt);
}

/** The data of a draw, and `create`'s options for it. Only the knot hides what is behind it. */
export function geometryFor({ attributes }: Drawable) {
  const mesh = meshFor(attributes);
  const instances = attributes.some(({ stepMode }) => stepMode === 'instance') ? INSTANCES : 1;
  const rows = { vertex: mesh.vertices, instance: Array.from({ length: instances }, () => ({})) };
  const formatOf = (attribute: Attribute) => attribute.format.replace(/^[su]norm|^float/, 'float').replace(/\d+/, '32');
  const over = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
  return {
    columns: attributes.map((attribute) => [attribute.name, column(attribute, rows[attribute.stepMode])] as const),
    indices: mesh.indices,
    instances,
    options: {
      attributes: Object.fromEntries(attributes.map((attribute) => [attribute.name, { format: formatOf(attribute) }])),
      targets: [{ format: 'rgba8unorm', blend: { color: over, alpha: over } }],
      depthStencil: { format: 'depth24plus', depthCompare: 'less-equal', depthWriteEnabled: mesh === MESHES.knot },
    },
  };
}
