// Writes the C that calls a generated header, from the program's entry in the manifest.

/** The designated initialisers that set `path` and all below it. */
function initializers(path, value) {
  if (typeof value !== 'object') return [`${path} = ${value}`];
  return Object.entries(value).flatMap(([key, part]) => initializers(/^\d/.test(key) ? `${path}[${key}]` : `${path}.${key}`, part));
}

/** The initialiser of a program's inputs, from the values that JavaScript would be given. */
export function inputsOf({ inputs }, values) {
  const list = inputs.flatMap(({ name }) => {
    const value = name.split('.').reduce((object, key) => object?.[key], values);
    if (name === '$clipMask') return value === undefined ? [] : [`.disabledClipPlanes = ~${value}u`];
    return initializers(`.${name}`.replace(/\.(\d+)/g, '[$1]'), value).map((text) => text.replace(/(\.\d+(e-?\d+)?)$/, '$1f'));
  });
  return `{${list.join(', ') || 0}}`;
}

/** The start of the names in a program's header. */
export const prefixOf = ({ files }) => files.at(-1).slice(0, -'.h'.length).replace(/\W/g, '_');

/**
 * The declarations of `inputs` and `call`. Each attribute's buffer and each resource is the member of its name in a
 * struct called `scene`, which also has `indices`, `count` and `instances`.
 */
export function callOf(program, values) {
  const prefix = prefixOf(program);
  const isBound = (binding) => program.glBindings.flatMap((slot) => [slot, slot.sampler])
    .some((slot) => slot?.group === binding.group && slot.binding === binding.binding);
  const members = [
    '.inputs = &inputs', '.indices = scene.indices', '.count = scene.count', '.instances = scene.instances',
    ...program.attributes.map(({ name }) => `.attributes.${name}.buffer = scene.${name}`),
    ...program.bindings.filter(isBound).map(({ name }) => `.resources.${name} = scene.${name}`),
  ];
  return `static const ${prefix}_inputs inputs = ${inputsOf(program, values)};
    ${prefix}_call call = {${members.join(', ')}};`;
}
