import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Environment } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { waitAtMost } from './scope.js';
import { paragraphs } from './text.js';

const graceMs = 3000;

/**
 * Leaves a watcher in the group, then becomes the command. Descriptor 3 closes when the runner dies, even by
 * `kill -9`, and the watcher then ends the group. While it lives, the group's ID cannot pass to another process.
 */
const withLifeline = `
  (trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
  exec /bin/sh -c "$1" 3<&-`;

export interface Launch {
  command: string;
  directory: string;
  environment: Environment;
}

/** The operator's shell command and all that it starts. None of it outlives the command, or the runner. */
export class ProcessGroup {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** The command's exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  onStderr: ((text: string) => void) | undefined;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #command: string;
  #lastWords = '';
  #ending: Promise<void> | undefined;

  static async start({ command, directory, environment }: Launch): Promise<ProcessGroup> {
    const child = spawn('/bin/sh', ['-c', withLifeline, 'doorsill-agent', command], {
      cwd: directory,
      env: environment,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    await once(child, 'spawn').catch((error: unknown) => {
      throw new RunnerError(`Cannot start /bin/sh in ${directory}. Check that both exist. (${messageOf(error)})`);
    });
    return new ProcessGroup(child, command);
  }

  private constructor(child: ChildProcessWithoutNullStreams, command: string) {
    this.#child = child;
    this.#command = command;
    this.stdin = child.stdin;
    this.stdout = child.stdout;
    // A command need not read its input. How it exits says whether it failed.
    for (const pipe of child.stdio) pipe?.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#lastWords = (this.#lastWords + text).slice(-2000);
      this.onStderr?.(text);
    });
    this.exited = new Promise((resolve) => child.once('exit', (code, signal) => resolve(code ?? String(signal))));
    void this.exited.then(() => this.end());
  }

  /** TERM, then KILL for whatever is left. Resolves when the output has been read. */
  end(): Promise<void> {
    return (this.#ending ??= this.#end());
  }

  /** Ends the group, and says how the command went. With `atStart`, the shell's 126 and 127 blame the operator. */
  async failure({ atStart }: { atStart: boolean }): Promise<Error> {
    await this.end();
    const status = await this.exited;
    const lastWords = this.#lastWords.trim();
    if (atStart && (status === 126 || status === 127)) {
      const fault = status === 127 ? 'was not found. Install it' : 'is not executable. Make it so';
      const said = lastWords && ` (${lastWords.split('\n').at(-1)})`;
      return new RunnerError(`The agent's command \`${this.#command}\` ${fault}, or correct the command.${said}`);
    }
    const how = typeof status === 'number' ? `exited with code ${status}` : `was ended by ${status}`;
    return new Error(paragraphs(`The agent ${how}.`, lastWords));
  }

  async #end(): Promise<void> {
    const { stdout, stderr, stdio } = this.#child;
    this.#signal('SIGTERM');
    await waitAtMost(graceMs, Promise.allSettled([this.exited, finished(stdout), finished(stderr)]));
    this.#signal('SIGKILL');
    await this.exited;
    for (const pipe of stdio) pipe?.destroy();
  }

  #signal(signal: NodeJS.Signals): void {
    try {
      process.kill(-Number(this.#child.pid), signal);
    } catch {
      // The group is already empty.
    }
  }
}
