// Calls into a worker that may hang or die. Such a worker is ended, its calls fail, and the next call starts another.

type Methods = Record<string, (argument: never) => unknown>;
type Request = { method: string; argument: unknown; port: MessagePort };
type Reply = { result: unknown } | { error: string };

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The worker's side. It takes calls, and their time counts, from here on. */
export function answer(methods: Methods) {
  self.addEventListener('message', async ({ data: { method, argument, port } }: MessageEvent<Request>) => {
    try {
      const result = await methods[method]!(argument as never);
      port.postMessage({ result } satisfies Reply, result instanceof ImageBitmap ? [result] : []);
    } catch (error) {
      port.postMessage({ error: messageOf(error) } satisfies Reply);
    }
  });
  self.postMessage('ready');
}

/** Only a worker made from a blob inherits the page's content security policy; any other gets it from its server. */
function startContained(script: string) {
  const text = `import ${JSON.stringify(new URL(script, location.href))};`;
  return new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })), { type: 'module', name: script });
}

/** A worker, from its start to its end. */
class Life {
  readonly worker: Worker;
  readonly ready: Promise<unknown>;
  readonly #waiting = new Set<(error: Error) => void>();
  isOver = false;

  constructor(script: string, title: string) {
    this.worker = startContained(script);
    this.worker.addEventListener('error', (event) => {
      event.preventDefault();
      this.end(`${title} ${event.message ? `stopped: ${event.message}` : 'could not be loaded'}`);
    });
    this.ready = this.next(this.worker);
  }

  /** The next message from there, unless the worker ends first. */
  next(source: Worker | MessagePort) {
    return new Promise<unknown>((resolve, reject) => {
      this.#waiting.add(reject);
      source.onmessage = ({ data }: MessageEvent) => {
        this.#waiting.delete(reject);
        resolve(data);
      };
    });
  }

  end(why: string) {
    this.isOver = true;
    this.worker.terminate();
    for (const reject of this.#waiting) reject(new Error(why));
  }
}

export class Remote<Served extends Methods> {
  readonly #options;
  #life?: Life;

  /** `title` names the worker's job in errors, and `seconds` is how long one call may take. */
  constructor(options: { script: string; title: string; seconds: number }) {
    this.#options = options;
  }

  async call<Name extends keyof Served & string>(method: Name, argument: Parameters<Served[Name]>[0]) {
    const { script, title, seconds } = this.#options;
    const life = this.#life && !this.#life.isOver ? this.#life : (this.#life = new Life(script, title));
    await life.ready;

    const { port1, port2 } = new MessageChannel();
    const timer = setTimeout(() => life.end(`${title} gave no answer in ${seconds} seconds, and was stopped`), 1000 * seconds);
    life.worker.postMessage({ method, argument, port: port2 } satisfies Request, [port2]);
    const reply = (await life.next(port1).finally(() => {
      clearTimeout(timer);
      port1.close();
    })) as Reply;
    if ('error' in reply) throw new Error(reply.error);
    return reply.result as Awaited<ReturnType<Served[Name]>>;
  }
}
