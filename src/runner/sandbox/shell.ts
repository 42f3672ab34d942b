import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import { ProcessGroup } from '../process-group.js';
import { messageOf } from '../runner-error.js';
import { unlessAborted } from '../scope.js';
import { paragraphs } from '../text.js';

export interface Printed {
  status: number;
  stdout: string;
  stderr: string;
}

const mostOutput = 64 * 2 ** 20;

/** A shell that stays in a sandbox, so that each of the runner's many small commands need not start one. */
export class Shell {
  #last: Promise<unknown> = Promise.resolve();
  #running = 0;
  #isOver = false;

  constructor(private readonly starting: Promise<ProcessGroup>) {
    const over = (): boolean => (this.#isOver = true);
    void starting.then(({ exited }) => exited).then(over, over);
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  get isBusy(): boolean {
    return this.#running > 0;
  }

  /** Scripts run one at a time. If `signal` aborts, the shell is ended with all that it runs. */
  async run(script: string, signal: AbortSignal): Promise<Printed> {
    signal.throwIfAborted();
    this.#running++;
    const printed = this.#last.then(() => this.#run(script));
    this.#last = printed.catch(() => undefined);
    try {
      return await unlessAborted(printed, signal);
    } catch (error) {
      await this.end();
      throw error;
    } finally {
      this.#running--;
    }
  }

  async end(): Promise<void> {
    this.#isOver = true;
    await this.starting.then(
      (group) => group.end(),
      () => undefined,
    );
  }

  async #run(script: string): Promise<Printed> {
    const group = await this.starting;
    const mark = randomUUID();
    const printed = Promise.all([readUpTo(mark, group.stdout), readUpTo(mark, group.stderr)]);
    group.stdin.write(`(\n${script}\n) </dev/null; printf '%3s${mark}' $?; printf ${mark} >&2\n`);
    const [stdout, stderr] = await printed.catch((error: unknown) => {
      throw new Error(paragraphs(`The runner's shell in the sandbox failed. ${messageOf(error)}`, group.lastWords));
    });
    return { status: Number(stdout.slice(-3)), stdout: stdout.slice(0, -3), stderr };
  }
}

function readUpTo(mark: string, stream: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    const parts: string[] = [];
    let [tail, size] = ['', 0];
    function hear(part: string): void {
      parts.push(part);
      tail = tail.slice(-mark.length) + part;
      if (tail.includes(mark)) end(() => resolve(parts.join('').split(mark)[0] ?? ''));
      else if ((size += part.length) > mostOutput) end(() => reject(new Error('It printed too much.')));
    }
    const onClose = (): void => end(() => reject(new Error('It has ended.')));
    function end(settle: () => void): void {
      stream.off('data', hear).off('close', onClose);
      settle();
    }
    if (stream.destroyed) onClose();
    else stream.setEncoding('utf8').on('data', hear).on('close', onClose);
  });
}
