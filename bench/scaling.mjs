// Shows how time and memory grow with the functions, statements, locals, modules and roots of a program, and has Dawn
// validate every output. Prints a table of docs/performance.md: node bench/scaling.mjs [WHAT…]
import { join } from 'node:path';
import { compiler, project } from '../tests/rig.mjs';
import { GROWING, LANGUAGES } from './growing.mjs';
import { machine, median, peakMegabytes, printHeadings, printRow, run, timeProcesses, times, validate } from './measure.mjs';

const ROUNDS = 5; // each runs every size, so that all meet the same noise

const COMMANDS = {
  build: LANGUAGES.TYPESCRIPT,
  'build --minify': LANGUAGES.TYPESCRIPT,
  minify: LANGUAGES.WGSL,
};

function commandFor(words, files) {
  const folder = project(files);
  const inputs = Object.keys(files).filter((name) => name === 'index.ts' || name.endsWith('.wgsl'));
  return [compiler, ...words.split(' '), '-j', '1', ...inputs.map((name) => join(folder, name))];
}

/** Where there are several, each follows a line with its name. */
const shadersOf = (command) => run(command).stdout.split(/^\/\/ .*\.wgsl$/m).filter((code) => code.trim());

async function measure(commands) {
  for (const command of commands) await validate(shadersOf(command));
  const rounds = Array.from({ length: ROUNDS }, () => commands.map((command) => timeProcesses(command, 1)[0]));
  return { milliseconds: commands.map((_, i) => median(rounds.map((round) => round[i]))), megabytes: commands.map(peakMegabytes) };
}

const curve = (values) => values.map((value) => value.toFixed(value < 100 ? 1 : 0)).join(', ');
const steepest = (values) => times(Math.max(...values.slice(1).map((value, i) => value / values[i])));

console.log(`${machine}; one thread; medians of ${ROUNDS}\n`);
printHeadings(['what grows', 'command'], ['ms', 'steepest step', 'peak, MB', 'steepest step']);
for (const what of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROWING)) {
  const { most, program } = GROWING[what];
  const counts = [most / 100, most / 10, most];
  let label = `${what}: ${counts.map((count) => count.toLocaleString('en')).join('; ')}`;
  for (const [words, language] of Object.entries(COMMANDS)) {
    const { milliseconds, megabytes } = await measure(counts.map((count) => commandFor(words, program(language, count))));
    printRow(label, `\`${words}\``, curve(milliseconds), steepest(milliseconds), curve(megabytes), steepest(megabytes));
    label = '';
  }
}
process.exit(0);
