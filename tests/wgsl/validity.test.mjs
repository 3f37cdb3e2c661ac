// The modules in cases/: Dawn must agree on which are valid, and each error must say what and where.
import assert from 'node:assert/strict';
import { device, suite } from '../rig.mjs';
import { checkAgreement, dawnError, minifyAll, readCases } from './judge.mjs';

const MARK = '^^';
const gpu = await device({ execute: false });
const tests = {};

function addCases(name, check) {
  const cases = readCases(name).map((each) => ({ ...each, source: each.code.replace(MARK, '') }));
  const results = minifyAll(cases.map(({ source }) => source));
  cases.forEach((each, i) => (tests[each.text] = () => check(each, results[i])));
}

function checkError({ code, message }, { error }) {
  assert(error, 'no error');
  assert(error.message.includes(message), `the message is: ${error.message}`);
  const before = code.slice(0, code.indexOf(MARK)).split('\n');
  const [actual, expected] = [`${error.line}:${error.column}`, `${before.length}:${before.at(-1).length + 1}`];
  assert(actual === expected, `the error is at ${actual}, not ${expected}`);
}

addCases('valid', async ({ source }, result) => {
  await checkAgreement(gpu, source, result);
  assert(!result.error, result.error?.message);
});
addCases('invalid', async (each, result) => {
  await checkAgreement(gpu, each.source, result);
  checkError(each, result);
});
addCases('unsupported', async (each, result) => {
  assert.equal(await dawnError(gpu, each.source), null);
  checkError(each, result);
});

await suite(tests);
