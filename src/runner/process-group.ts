import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Environment } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { waitAtMost } from './scope.js';
import { lastLine, paragraphs } from './text.js';

const graceMs = 3000;
/** A sandbox that is signalled from outside kills all that is in it, so its command is first given this long. */
const sandboxGraceMs = 1500;

/**
 * Signals the processes that have left the group, as agents' commands do. They are known by the mark `$2` in their
 * environment, since a process whose parent has died has no other tie. Linux shows it in /proc, and macOS in `ps`.
 */
const signalStrays = `
  strays() {
    [ -n "$2" ] || return 0
    if [ -d /proc/self ]; then grep -lsF "DOORSILL_PROCESS_MARK=$2" /proc/[0-9]*/environ | cut -d/ -f3
    else ps -AEww -o pid=,command= | awk -v mark="$2" 'index($0, "DOORSILL_PROCESS_MARK=" mark) { print $1 }'
    fi | while read -r pid; do kill "-$1" "$pid"; done
  }`;

/**
 * Leaves a watcher in the group, then becomes the command. Descriptor 3 closes when the runner dies, even by
 * `kill -9`, and the watcher then ends the group. While it lives, the group's ID cannot pass to another process.
 */
const withLifeline = `${signalStrays}
  (trap '' TERM; read -r _ <&3; kill -TERM 0; strays TERM "$2"; sleep 1; strays KILL "$2"; kill -KILL 0) >/dev/null 2>&1 &
  [ -z "$2" ] || export DOORSILL_PROCESS_MARK="$2"
  exec /bin/sh -c "$1" 3<&-`;

export interface Launch {
  command: string;
  directory: string;
  environment: Environment;
  /** What leaves the group is ended with it all the same. */
  endsStrays?: true;
  /** What is run in place of `command`, to confine it. It finds `directory` itself, and passes on TERM when descriptor 4 closes. */
  sandboxed?: string;
}

/** The operator's shell command and all that it starts. None of it outlives the command, or the runner. */
export class ProcessGroup {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** The command's exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  onStderr: ((text: string) => void) | undefined;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #command: string;
  #lastWords = '';
  #ending: Promise<void> | undefined;

  static async start({ command, directory, environment, endsStrays, sandboxed }: Launch): Promise<ProcessGroup> {
    const mark = endsStrays ? randomUUID() : '';
    const child = spawn('/bin/sh', ['-c', withLifeline, 'doorsill-agent', sandboxed ?? command, mark], {
      cwd: sandboxed ? '/' : directory,
      env: environment,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe', ...(sandboxed ? ['pipe' as const] : [])],
    });
    await once(child, 'spawn').catch((error: unknown) => {
      throw new RunnerError(`Cannot start /bin/sh in ${directory}. Check that both exist. (${messageOf(error)})`);
    });
    return new ProcessGroup(child, command, mark);
  }

  private constructor(
    child: ChildProcessWithoutNullStreams,
    command: string,
    private readonly mark: string,
  ) {
    this.#child = child;
    this.#command = command;
    this.stdin = child.stdin;
    this.stdout = child.stdout;
    this.stderr = child.stderr;
    // A command need not read its input. How it exits says whether it failed.
    for (const pipe of child.stdio) pipe?.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.addToStderr(text));
    this.exited = new Promise((resolve) => child.once('exit', (code, signal) => resolve(code ?? String(signal))));
    void this.exited.then(() => this.end());
  }

  /** The end of its standard error. */
  get lastWords(): string {
    return this.#lastWords.trim();
  }

  addToStderr(text: string): void {
    this.#lastWords = (this.#lastWords + text).slice(-2000);
    this.onStderr?.(text);
  }

  /** TERM, then KILL for whatever is left. Resolves when the output has been read. */
  end(): Promise<void> {
    return (this.#ending ??= this.#end());
  }

  /** Ends the group, and says how the command went. With `atStart`, the shell's 126 and 127 blame the operator. */
  async failure({ atStart }: { atStart: boolean }): Promise<Error> {
    await this.end();
    const status = await this.exited;
    const { lastWords } = this;
    if (atStart && (status === 126 || status === 127)) {
      const fault = status === 127 ? 'was not found. Install it' : 'is not executable. Make it so';
      const said = lastWords && ` (${lastLine(lastWords)})`;
      const hidden = this.#child.stdio[4] ? ' If the sandbox hides it, add its folder to read, under sandbox.' : '';
      return new RunnerError(
        `The agent's command \`${this.#command}\` ${fault}, or correct the command.${hidden}${said}`,
      );
    }
    const how = typeof status === 'number' ? `exited with code ${status}` : `was ended by ${status}`;
    return new Error(paragraphs(`The agent ${how}.`, lastWords));
  }

  async #end(): Promise<void> {
    const { stdout, stderr, stdio } = this.#child;
    if (stdio[4]?.destroy()) await waitAtMost(sandboxGraceMs, this.exited);
    signalGroup(this.#child.pid, 'SIGTERM');
    await this.#signalStrays('TERM');
    await waitAtMost(graceMs, Promise.allSettled([this.exited, finished(stdout), finished(stderr)]));
    await this.#signalStrays('KILL');
    signalGroup(this.#child.pid, 'SIGKILL');
    await this.exited;
    for (const pipe of stdio) pipe?.destroy();
  }

  async #signalStrays(signal: 'TERM' | 'KILL'): Promise<void> {
    if (!this.mark) return;
    const script = `${signalStrays}; strays "$@"`;
    // It fails if one has already gone.
    await new Promise((resolve) => execFile('/bin/sh', ['-c', script, 'doorsill-strays', signal, this.mark], resolve));
  }
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    process.kill(-Number(leader), signal);
  } catch {
    // The group is already empty.
  }
}
