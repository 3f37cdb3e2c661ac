// The live picture. The page keeps the clock and the inputs, and asks a worker for one frame at a time.
import { followsClock, followsMouse, supplierOf, type View } from './camera.ts';
import { element, find, prose } from './dom.ts';
import type { Drawing } from './draw.worker.ts';
import type { Scene } from './protocol.ts';
import { messageOf, Remote } from './remote.ts';
import { Sliders } from './sliders.ts';

const START = { time: 0, pitch: 0.3, yaw: -0.3, mouse: [0.5, 0.5] };
const NOT_COMPILED = 'The picture appears when the source compiles.';
const MOST_PIXELS_PER_POINT = 2;
const LONGEST_STEP = 0.25; // seconds, so that the clock waits for a hidden tab
const RADIANS_PER_POINT = 0.01;
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15],
};

export class Picture {
  readonly #worker = new Remote<Drawing>({ script: 'draw.worker.js', title: 'The picture', seconds: 20 });
  readonly #canvas = find<HTMLCanvasElement>('#picture');
  readonly #stage = find('#stage');
  readonly #sliders = new Sliders(() => this.#redraw());
  readonly #view: View = { ...START, width: 0, height: 0 };
  #scene: Scene | undefined;
  #loaded?: Scene;
  #isPlaying = false;
  #isVisible = true;
  #isStale = false;

  constructor() {
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1)!.isIntersecting;
      this.#redraw();
    }).observe(this.#canvas);
    this.#listenForMoves();
    find('#enlarge').hidden = !document.fullscreenEnabled;
    find('#enlarge').addEventListener('click', () =>
      document.fullscreenElement ? document.exitFullscreen() : find('#picture-pane').requestFullscreen());
    find('#play').addEventListener('click', () => this.#play(!this.#isPlaying));
    this.#play(!matchMedia('(prefers-reduced-motion)').matches);
  }

  show(scene: Scene, source: string) {
    const supplied = scene.inputs.filter(supplierOf).map(({ name }) => `\`${name}\``);
    find('#supplied').replaceChildren(...prose(supplied.length ? `The page sets ${supplied.join(', ')}.` : ''));
    this.#sliders.show(scene.inputs.filter((input) => !supplierOf(input)), source);
    find('#transport').classList.toggle('still', !scene.inputs.some(followsClock));
    this.#scene = scene;
    this.#redraw();
  }

  /** For another source. */
  reset() {
    this.clear(NOT_COMPILED);
    Object.assign(this.#view, START);
  }

  /** While the source has errors the last picture stays, but not what was said in place of one. */
  awaitSource() {
    if (!this.#scene) this.#stop(NOT_COMPILED);
  }

  /** Takes the picture and the sliders away, with a few words on why. */
  clear(why: string) {
    this.show({ drawables: [], inputs: [] }, '');
    this.#stop(why);
  }

  #stop(why: string) {
    this.#scene = undefined;
    find('#no-picture').replaceChildren(element('span', {}, ...prose(why)));
  }

  #play(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    find('#play').ariaLabel = isPlaying ? 'Pause' : 'Play';
    this.#redraw();
  }

  #resize() {
    const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
    this.#view.width = Math.round(this.#canvas.clientWidth * scale);
    this.#view.height = Math.round(this.#canvas.clientHeight * scale);
    this.#redraw();
  }

  #turn(right: number, down: number) {
    this.#view.yaw += right * RADIANS_PER_POINT;
    this.#view.pitch += down * RADIANS_PER_POINT;
    this.#redraw();
  }

  #point(x: number, y: number) {
    this.#view.mouse = [x, y].map((share) => Math.min(Math.max(share, 0), 1));
    if (this.#scene?.inputs.some(followsMouse)) this.#redraw();
  }

  /** The arrow keys do what a drag does. */
  #listenForMoves() {
    const canvas = this.#canvas;
    canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
    canvas.addEventListener('pointermove', ({ pointerId, offsetX, offsetY, movementX, movementY }) => {
      this.#point(offsetX / canvas.clientWidth, 1 - offsetY / canvas.clientHeight);
      if (canvas.hasPointerCapture(pointerId)) this.#turn(movementX, movementY);
    });
    canvas.addEventListener('keydown', (event) => {
      const [step, [x = 0, y = 0]] = [ARROWS[event.key], this.#view.mouse];
      if (!step) return;
      event.preventDefault();
      this.#point(x + step[0] / canvas.clientWidth, y - step[1] / canvas.clientHeight);
      this.#turn(...step);
    });
  }

  /** Draws until nothing changes any more. */
  async #redraw() {
    this.#isStale = true;
    if (this.#stage.ariaBusy === 'true') return;
    this.#stage.ariaBusy = 'true';
    let last: number | undefined;
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      const scene = this.#scene;
      const moves = this.#isPlaying && scene?.inputs.some(followsClock);
      if (!scene || !this.#isVisible || !this.#view.width || !this.#view.height || !(this.#isStale || moves)) break;
      if (moves) this.#view.time += Math.min((now - (last ?? now)) / 1000, LONGEST_STEP);
      [last, this.#isStale] = [now, false];
      await this.#draw(scene).catch((error) => scene === this.#scene && this.#stop(`${messageOf(error)}.`));
    }
    this.#stage.ariaBusy = 'false';
  }

  async #draw(scene: Scene) {
    if (scene !== this.#loaded) find('#api').textContent = await this.#worker.call('load', scene.drawables);
    this.#loaded = scene;
    const { width, height } = this.#view;
    const inputs = scene.inputs.map((input) =>
      ({ ...input, values: supplierOf(input)?.(this.#view) ?? this.#sliders.valueOf(input) }));
    const frame = await this.#worker.call('draw', { width, height, inputs });
    if (!this.#scene) return frame.close();
    this.#canvas.getContext('bitmaprenderer')!.transferFromImageBitmap(frame);
    find('#no-picture').replaceChildren();
    find('#time').textContent = `${this.#view.time.toFixed(1)} s`;
  }
}
