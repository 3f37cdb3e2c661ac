// For `"types": ["tercet/client"]` in an app's tsconfig.json: all that the plugin lets its source say.
/// <reference path="./typegpu.d.ts" />

declare module '*.wgsl' {
  /** The file's text, minified in production. */
  const code: string;
  export default code;
}
