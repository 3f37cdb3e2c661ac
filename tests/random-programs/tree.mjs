// A program is a tree of text. Each node knows what could stand in its place, which is all that shrinking needs.

/** A tagged template that keeps what it is given as children. */
export const code = (strings, ...children) => ({
  parts: strings.flatMap((text, i) => (i < children.length ? [text, children[i]] : [text])),
});

export const joined = (nodes, separator) => ({ parts: nodes.flatMap((node, i) => (i ? [separator, node] : [node])) });

/** The node, which shrinking may replace by any of `simpler`. */
export const or = (node, ...simpler) => ({ parts: [node], simpler });

/** Lines, any of which shrinking may drop. */
export const lines = (nodes) => ({ parts: nodes.map((node) => or(code`${node}\n`, '')) });

const flat = (node) => (typeof node === 'object' ? node.parts.map(flat).join('') : String(node));

export function render(node) {
  let depth = 0;
  const indent = (line) => {
    if (line.startsWith('}')) depth--;
    const indented = '  '.repeat(depth) + line;
    if (line.endsWith('{')) depth++;
    return `${indented}\n`;
  };
  return flat(node).split('\n').filter(Boolean).map(indent).join('');
}

/** Makes the tree smaller, in place, for as long as `stillFails(text)` holds. Gives its text. */
export async function shrink(tree, stillFails) {
  const simplify = async (node) => {
    if (typeof node !== 'object') return;
    for (const simpler of node.simpler ?? []) {
      const { parts } = node;
      if (flat(simpler).length >= flat(node).length) continue;
      node.parts = [simpler];
      if (!(await stillFails(render(tree)))) node.parts = parts;
    }
    for (const part of node.parts.toReversed()) await simplify(part); // uses go before their declarations
  };
  for (let before; before !== render(tree); ) {
    before = render(tree);
    await simplify(tree);
  }
  return render(tree);
}
