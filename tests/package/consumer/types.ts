// What a user may write, and beside it what the types must refuse.
import { cpu, flat, fragment, renderFn, vertex } from 'tercet';
import { build, explain, minify } from 'tercet/compiler';
import forVite from 'tercet/vite';
import { d, std, tgpu } from 'typegpu';
import { defineConfig } from 'vite';
import text from './double.wgsl';

export const config = defineConfig({ plugins: [forVite({ minify: true, strict: true, include: [/\.ts$/] })] });
// @ts-expect-error
forVite({ minify: 'yes' });

const lit = renderFn({ position: d.vec3f }, { instance: { shade: d.f32 } })((v) => {
  'use gpu';
  const place: d.v3f = vertex(v.position).copy();
  const shade: number = flat(v.shade) * cpu(2) + fragment(v.$fragCoord.x) + v.$vertexIndex;
  // @ts-expect-error
  v.normal;
  return { $position: std.mul(d.mat4x4f.identity().copy(), d.vec4f(place, 1)), color: d.vec4f(shade) };
});
// @ts-expect-error
renderFn({})(() => ({ color: d.vec4f() }));

const root = await tgpu.init({ minify: false });
tgpu.initFromDevice({ device: root.device, minify: true });
// @ts-expect-error
tgpu.init({ minify: 1 });
export const resolved: string = tgpu.resolve([], { minify: true });

const position = tgpu.vertexLayout(d.arrayOf(d.vec3f)).attrib;
const shade = tgpu.vertexLayout(d.arrayOf(d.f32), 'instance').attrib;
root.createRenderPipeline({ ...lit.$name('lit'), attribs: { position, shade }, targets: { color: { format: 'rgba8unorm' } } });
// @ts-expect-error
root.createRenderPipeline({ ...lit, attribs: { position }, targets: { color: { format: 'rgba8unorm' } } });

const { programs } = await build('main.ts', { minify: true });
root.device.createShaderModule({ code: programs[0].code });
root.device.createBindGroupLayout({ entries: programs[0].bindings.map(({ binding, visibility }) => ({ binding, visibility })) });
export const glsl: string | undefined = (await build(['main.ts'], { target: 'glsl' })).programs[0].code.vertex;
export const small: string = (await minify(text)).code;
export const stage: string = (await explain('main.ts')).programs[0].values[0].stage;
// @ts-expect-error
build('main.ts', { target: 'hlsl' });
