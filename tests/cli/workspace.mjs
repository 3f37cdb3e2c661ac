import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, tercet } from '../rig.mjs';
import { DOUBLE_WGSL, kernel } from './sources.mjs';

/** A folder with these files, and ways to run the command in it and to look at it. */
export function workspace(files = { 'a.wgsl': DOUBLE_WGSL, 'a.ts': kernel('fill') }) {
  const cwd = project(files);
  const run = (line, expected = 0, options = {}) => {
    const result = tercet(Array.isArray(line) ? line : line.split(' '), { cwd, ...options });
    assert.equal(result.status, expected, `\`${line}\` ended with ${result.status}: ${result.stderr}`);
    return result;
  };
  const path = (name) => join(cwd, name);
  return { cwd, run, path, read: (name) => readFileSync(path(name), 'utf8'), list: (name = '.') => readdirSync(path(name)).sort() };
}
