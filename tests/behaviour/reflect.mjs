// What a host needs to know of a WGSL module, read from its text without the compiler under test.

const COMMENT = /\/\/[^\n]*|\/\*.*?\*\//gs;
const ATTRIBUTES = String.raw`((?:@\w+\s*(?:\((?:[^()]|\([^()]*\))*\))?\s*)*)`;
const SCALARS = { f: 'f32', i: 'i32', u: 'u32', h: 'f16' };

const roundUp = (size, align) => Math.ceil(size / align) * align;

/** Splits at the commas that no bracket holds. */
function items(text) {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += '(<'.includes(character) - ')>'.includes(character);
    if (character === ',' && !depth) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function attributesOf(text) {
  const matches = [...text.matchAll(/@(\w+)\s*(?:\(((?:[^()]|\([^()]*\))*)\))?/g)];
  return Object.fromEntries(matches.map(([, name, value]) => [name, value?.trim() ?? true]));
}

const scalarType = (scalar) => ({ scalar, width: 1, size: scalar === 'f16' ? 2 : 4, align: scalar === 'f16' ? 2 : 4 });

function vectorType(part, width) {
  return { scalar: part.scalar, width, size: part.size * width, align: part.size * (width === 2 ? 2 : 4) };
}

/** An array without a count has none here either. */
function sequenceType(element, count, isMatrix = false) {
  const stride = roundUp(element.size, element.align);
  return { element, count, stride, isMatrix, size: stride * (count ?? 1), align: element.align };
}

class Reflector {
  constructor(code) {
    this.code = code.replace(COMMENT, ' ');
  }

  all(pattern) {
    return [...this.code.matchAll(new RegExp(pattern, 'gsu'))];
  }

  /** A literal, a constant, or their product. */
  number(text) {
    if (text.includes('*')) return text.split('*').reduce((product, factor) => product * this.number(factor.trim()), 1);
    if (/^\d/.test(text)) return Number.parseInt(text);
    const value = this.all(String.raw`\bconst\s+${text}\b[^=]*=\s*([^;]+);`)[0]?.[1];
    if (!value) throw new Error(`the harness cannot work out \`${text}\``);
    return this.number(value.trim());
  }

  field(text) {
    const [, attributes, name, type] = text.match(new RegExp(String.raw`^${ATTRIBUTES}(?:(\p{XID_Continue}+)\s*:)?(.*)$`, 'su'));
    return { attributes: attributesOf(attributes), name, type: this.type(type.trim()) };
  }

  struct(body) {
    let [end, widest] = [0, 1];
    const members = items(body).map((text) => {
      const member = this.field(text);
      const { size, align } = member.attributes;
      const alignment = align ? this.number(align) : member.type.align;
      const offset = roundUp(end, alignment);
      [end, widest] = [offset + (size ? this.number(size) : member.type.size), Math.max(widest, alignment)];
      return { ...member, offset };
    });
    return { members, size: roundUp(end, widest), align: widest };
  }

  type(text) {
    const [, name, list = ''] = text.match(/^(\p{XID_Continue}+)\s*(?:<(.*)>)?$/su);
    const parameters = items(list);
    const [declared] = this.all(String.raw`\bstruct\s+${name}\s*\{(.*?)\}|\balias\s+${name}\s*=\s*(.*?)\s*;`);
    if (declared) return declared[1] ? this.struct(declared[1]) : this.type(declared[2]);
    if (/^(texture|sampler)/.test(name)) return { handle: name, parameters };
    if (name === 'atomic') return this.type(parameters[0]);
    if (name === 'array') return sequenceType(this.type(parameters[0]), parameters[1] && this.number(parameters[1]));
    const [, kind, count, rows, suffix] = name.match(/^(vec|mat)(\d)(?:x(\d))?(\w?)$/) ?? [];
    if (!kind) return scalarType(name);
    const vector = vectorType(this.type(SCALARS[suffix] ?? parameters[0]), Number(rows ?? count));
    return kind === 'vec' ? vector : sequenceType(vector, Number(count), true);
  }

  /** Parameters or a result, with structs taken apart. */
  ios(texts) {
    return texts.map((text) => this.field(text)).flatMap((field) => field.type.members ?? [field]);
  }

  bindings() {
    const variables = this.all(String.raw`${ATTRIBUTES}\bvar\s*(?:<([^>]*)>)?\s*(\p{XID_Continue}+)\s*:([^;=]*);`);
    return variables.flatMap(([, attributes, space = '', name, type]) => {
      const { group, binding } = attributesOf(attributes);
      if (!group) return [];
      const isWritable = /write/.test(space + type.match(/texture_storage.*/s));
      return [{ name, group: this.number(group), binding: this.number(binding), type: this.type(type.trim()), isWritable }];
    });
  }

  /** The words in a function and in those that it calls, each taken to run up to the next function or binding. */
  mentions(name, words = new Set()) {
    const text = this.all(String.raw`\bfn\s+${name}\s*\(.*?(?=\bfn\b|@group|@binding|$)`)[0]?.[0] ?? '';
    for (const [, word, isCalled] of text.matchAll(/(\p{XID_Continue}+)\s*(\()?/gu)) {
      const isNew = !words.has(word);
      words.add(word);
      if (isNew && isCalled && word !== name) this.mentions(word, words);
    }
    return words;
  }

  entries() {
    const functions = this.all(String.raw`${ATTRIBUTES}\bfn\s+(\p{XID_Continue}+)\s*\(([^{]*?)\)\s*(?:->([^{]*))?\{`);
    return functions.flatMap(([, attributes, name, parameters, result = '']) => {
      const stage = ['vertex', 'fragment', 'compute'].find((word) => attributesOf(attributes)[word]);
      if (!stage) return [];
      return [{ stage, name, inputs: this.ios(items(parameters)), outputs: this.ios(items(result)), mentions: this.mentions(name) }];
    });
  }

  /** The keys of the overrides that a pipeline must set. */
  openOverrides() {
    const overrides = this.all(String.raw`${ATTRIBUTES}\boverride\s+(\p{XID_Continue}+)[^=;]*;`);
    return overrides.map(([, attributes, name]) => attributesOf(attributes).id ?? name);
  }
}

export function reflect(code) {
  const reflector = new Reflector(code);
  return { bindings: reflector.bindings(), entries: reflector.entries(), openOverrides: reflector.openOverrides() };
}

/** Calls `visit(offset, scalar, isOnDiagonal)` for each number. The last is undefined outside matrices. */
export function forEachScalar(type, runtimeCount, visit, offset = 0, column = undefined) {
  if (type.members) {
    for (const member of type.members) forEachScalar(member.type, runtimeCount, visit, offset + member.offset);
  } else if (type.element) {
    for (let i = 0; i < (type.count ?? runtimeCount); i++)
      forEachScalar(type.element, runtimeCount, visit, offset + i * type.stride, type.isMatrix ? i : undefined);
  } else {
    for (let i = 0; i < type.width; i++)
      visit(offset + (i * type.size) / type.width, type.scalar, column === undefined ? undefined : column === i);
  }
}
