// Which program the picture shows, with its host modules and its inputs.
import { build, type BuildResult, type ExplainedProgram, type Program } from 'tercet/compiler';
import { inputsInBuffers } from './buffers.ts';
import type { Settings } from './link.ts';
import { FILE, type Project } from './project.ts';
import type { Api, Scene } from './protocol.ts';

const TARGETS = { webgpu: 'wgsl', webgl: 'glsl-es' } as const;

export const filesOf = ({ outputs }: BuildResult, kind: string) => outputs.filter((file) => file.kind === kind && !file.name.endsWith('.d.ts'));

async function drawableOf(project: Project, { form }: Settings, { name, targets }: Program, api: Api) {
  if (targets.length > 1 || targets[0]!.type !== 'vec4f')
    return { api, refusal: `the page shows one \`vec4f\` colour, not ${targets.map(({ type }) => `a \`${type}\``).join(' and ')}` };
  const result = await build(FILE, { ...project, target: TARGETS[api], host: 'js', minify: form === 'minified' });
  const program = result.programs.find((other) => other.name === name);
  const module = filesOf(result, 'host').find((file) => program?.files.includes(file.name));
  if (program && module) return { api, module: module.text, ...program };
  return { api, refusal: result.diagnostics.find(({ severity }) => severity === 'error')!.message };
}

async function bufferInputs(project: Project, { name, bindings }: Program) {
  const buffers = bindings.filter(({ kind }) => kind === 'uniform').map((binding) => binding.name);
  const wgsl = buffers.length ? (await build(FILE, project)).programs.find((other) => other.name === name)?.code : undefined;
  return inputsInBuffers(buffers, wgsl ?? '', project.files[FILE]!);
}

/** Of the first program that draws a colour. WGSL falls back on WebGL, but GLSL is only ever drawn there. */
export async function sceneOf(project: Project, settings: Settings, programs: Program[], explained: ExplainedProgram[]): Promise<Scene | undefined> {
  const drawn = programs.find(({ entryPoints, targets }) => entryPoints.length === 2 && targets.length);
  if (!drawn) return undefined;
  const apis: Api[] = settings.target === 'wgsl' ? ['webgpu', 'webgl'] : ['webgl'];
  const inputs = [...(explained.find(({ name }) => name === drawn.name)?.inputs ?? []), ...(await bufferInputs(project, drawn))];
  return {
    drawables: await Promise.all(apis.map((api) => drawableOf(project, settings, drawn, api))),
    inputs: [...new Map(inputs.map((input) => [input.name, input])).values()],
  };
}
