// The plugin's options, which include those of unplugin-typegpu.

/** A glob or a regular expression for a module's path, or several. */
export type FilterPattern = string | RegExp | readonly (string | RegExp)[];

export interface Options {
  /** Whether shaders are minified where the source does not say. By default they are in production. */
  minify?: boolean | undefined;
  /** Makes a pipeline that is left to TypeGPU an error. */
  strict?: boolean | undefined;
  /** What a build prints: a line of totals (the default), that and a line for each pipeline, or nothing. */
  report?: 'totals' | 'pipelines' | 'none' | undefined;
  /** Set to false if the app has modules that no import from its entries leads to. Nothing is then dropped. */
  wholeProgram?: boolean | undefined;
  /** Set to false to leave `.wgsl` imports to another plugin or loader. */
  wgsl?: boolean | undefined;

  /** The project's modules that may be rewritten. By default, all JavaScript and TypeScript. */
  include?: FilterPattern | undefined;
  exclude?: FilterPattern | undefined;
  /** When to rewrite included modules that another plugin turns into JavaScript. Scripts are always rewritten first. */
  enforce?: 'pre' | 'post' | undefined;
  /** Whether definitions are named after their variables. They are by default. */
  autoNamingEnabled?: boolean | undefined;
  /** Setting it means `minify: true`. */
  unstable_obfuscate?: boolean | undefined;
  /** Set to false to look even at modules outside the entries' imports that do not mention TypeGPU. */
  earlyPruning?: boolean | undefined;
  /** Has no effect: any name for `tgpu` is followed to its import. */
  forceTgpuAlias?: string | undefined;
}
