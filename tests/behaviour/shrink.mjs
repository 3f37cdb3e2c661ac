// Makes a failing program from generate.mjs as small as it can.
import { ENDS_LOOP } from './generate.mjs';

const depthOf = (line) => line.search(/\S/);

/** The line that closes the block or the chain of blocks that `start` opens. */
const endOf = (lines, start) => lines.findIndex((line, i) => i > start && line.trim() === '}' && depthOf(line) === depthOf(lines[start]));

/** Without the statement at `start`, or with only its inside. */
function* withFewerLines(lines, start) {
  const line = lines[start];
  if (line.endsWith(ENDS_LOOP) || /^\s*(\}|continuing|@compute)/.test(line)) return;
  const end = line.endsWith('{') ? endOf(lines, start) : start;
  if (end < 0) return;
  yield lines.toSpliced(start, end + 1 - start);
  if (end > start) yield lines.toSpliced(end, 1).toSpliced(start, 1);
}

/** The spans of a line's calls and bracketed expressions, outermost first. */
function* expressions(line) {
  for (const { index, 0: head } of line.matchAll(/(?<![\w>])[\w<>]*\(/g)) {
    let end = index + head.length;
    for (let depth = 1; depth && end < line.length; end++) depth += (line[end] === '(') - (line[end] === ')');
    yield [index, end];
  }
}

/** With one expression replaced by a name or an expression inside it, or by a number. */
function* withSimplerLine(lines, at) {
  const line = lines[at];
  if (line.endsWith(ENDS_LOOP) || /^\s*(for|while|fn|@)/.test(line)) return;
  for (const [start, end] of expressions(line)) {
    const inside = line.slice(line.indexOf('(', start) + 1, end - 1);
    const parts = [...[...expressions(inside)].map((span) => inside.slice(...span)), ...(inside.match(/\b[a-z]\d+/g) ?? [])];
    for (const part of new Set(['1', ...parts.slice(0, 6)])) yield lines.with(at, line.slice(0, start) + part + line.slice(end));
  }
}

/** `fails` must say no to a program that is not valid. */
export async function shrink(program, fails) {
  let lines = program.trimEnd().split('\n');
  const improve = async (candidates) => {
    for (const candidate of candidates) if (await fails(candidate.join('\n'))) return (lines = candidate);
    return null;
  };
  for (let before; before !== lines; ) {
    before = lines;
    for (let i = lines.length - 1; i >= 0; i--) if (i < lines.length) await improve(withFewerLines(lines, i));
    if (before !== lines) continue;
    for (let i = 0; i < lines.length; i++) while (await improve(withSimplerLine(lines, i)));
  }
  return lines.join('\n');
}
