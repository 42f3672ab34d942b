import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { devNull } from 'node:os';
import { createInterface } from 'node:readline';
import { packageFile } from '../../src/platform/package-file.js';

export type Settings = Record<string, string | undefined>;
export type LogLine = Record<string, unknown> & { msg: string };

/** A Node program in a process of its own, which sees none of this machine's settings. */
export class Program {
  readonly child: ChildProcess;
  readonly log: LogLine[] = [];
  /** The exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  stdout = '';
  stderr = '';
  readonly #lines = new EventEmitter().setMaxListeners(0);

  /** `launcher` is a command that runs the rest of its arguments. */
  constructor(nodeArguments: string[], settings: Settings, launcher: string[] = []) {
    const { PATH, HOME } = process.env;
    const [command, ...rest] = [...launcher, process.execPath, ...nodeArguments];
    this.child = spawn(command!, rest, {
      env: { PATH, HOME, DOORSILL_ENV_FILE: devNull, ...settings },
    });
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
    this.child.stderr!.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    createInterface(this.child.stdout!).on('line', (line) => {
      this.stdout += `${line}\n`;
      if (!line.startsWith('{"')) return;
      this.log.push(JSON.parse(line));
      this.#lines.emit('line');
    });
  }

  get output(): string {
    return this.stdout + this.stderr;
  }

  /** The first log line with this message. Rejects, with all the output, if the process ends without one. */
  async logged(message: string): Promise<LogLine> {
    const ended = this.exited.then(() => 'ended');
    for (let over = false; ; over = (await Promise.race([once(this.#lines, 'line'), ended])) === 'ended') {
      const line = this.log.find(({ msg }) => msg === message);
      if (line) return line;
      if (over) throw new Error(`The process ended without logging "${message}":\n${this.output}`);
    }
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | string> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** The built `doorsill` command. */
export function doorsill(commandLine: string[], settings: Settings, main = packageFile('dist/cli/main.js')): Program {
  return new Program([main, ...commandLine], settings);
}
