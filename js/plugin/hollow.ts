// What stands in for TypeGPU's shader generator and for its logging, in a bundle that has no use for them.
//
// TypeGPU still asks the generator to declare each resource that a compiled shader binds. The stub throws that text
// away (see js/runtime.ts), so none is made.

const generator = `
export class WgslGenerator {
  initGenerator() {}
  declareGlobalVar() { return { value: '' }; }
  emitTypeAnnotation() { return ''; }
  functionDefinition() { throw Error('tercet took the shader generator out of this bundle'); }
}
`;

interface Hollow {
  code: string;
  /** The field of tc_bundle's report that keeps the real module. */
  unless: 'needsGenerator' | 'needsLogging';
}

/** By their paths inside the `typegpu` package. */
export const hollowModules: Record<string, Hollow> = {
  'tgsl/wgslGenerator.js': { code: generator, unless: 'needsGenerator' },
  'tgsl/consoleLog/logGenerator.js': {
    code: 'export class LogGeneratorImpl {}\nexport class LogGeneratorNullImpl {}\n',
    unless: 'needsLogging',
  },
  'tgsl/consoleLog/deserializers.js': { code: 'export function logDataFromGPU() {}\n', unless: 'needsLogging' },
};
