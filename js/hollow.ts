// What stands in for TypeGPU's shader generator and its logging, in a bundle that leaves nothing to them.
//
// TypeGPU still asks the generator to declare each resource that a compiled shader binds. The stub throws that text
// away (see runtime.ts), so none is made.

const generator = `
export class WgslGenerator {
  initGenerator() {}
  declareGlobalVar() { return { value: '' }; }
  emitTypeAnnotation() { return ''; }
  functionDefinition() { throw Error('tercet took the shader generator out of this bundle'); }
}
`;

/** By their paths inside the `typegpu` package. */
export const hollowModules: Record<string, string> = {
  'tgsl/wgslGenerator.js': generator,
  'tgsl/consoleLog/logGenerator.js': 'export class LogGeneratorImpl {}\nexport class LogGeneratorNullImpl {}\n',
  'tgsl/consoleLog/deserializers.js': 'export function logDataFromGPU() {}\n',
};
