import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Environment } from '../options.js';
import { ProcessGroup } from '../process-group.js';
import { RunnerError } from '../runner-error.js';
import { Scope, unlessAborted } from '../scope.js';
import { shellWord } from '../text.js';
import type { FileRules } from './policy.js';

export interface RefusedHost {
  host: string;
  port: number;
  /** Otherwise its name is listed, and leads to an address that no name may, such as this machine's. */
  isUnlisted: boolean;
}

export type ToHelper = { id: string } & ({ hosts: string[] } | { command: string; files: FileRules });
export type FromHelper = { id: string; result?: string; failure?: string; refused?: RefusedHost };

/** The runner's side of the helper process, which ends with the runner however that ends. */
export class HelperLink {
  /** Each message, under the ID of its command. */
  readonly #messages = new EventEmitter<Record<string, [FromHelper]>>();

  readonly #gone = new Scope();

  static async start(hosts: string[], environment: Environment): Promise<HelperLink> {
    const directory = await realpath(await mkdtemp(join(tmpdir(), 'doorsill-sandbox-')));
    const program = [process.execPath, fileURLToPath(new URL('helper.js', import.meta.url))];
    const command = `exec ${program.map(shellWord).join(' ')}`;
    const link = new HelperLink(
      await ProcessGroup.start({ command, directory, environment: { ...environment, TMPDIR: directory } }),
    );
    await link.#ask({ id: 'start', hosts }).catch(async (error: unknown) => {
      await link.group.end();
      throw error;
    });
    return link;
  }

  private constructor(readonly group: ProcessGroup) {
    void group.exited.then(async () => {
      await group.end();
      this.#gone.abort(
        new RunnerError(`The sandbox's helper process has ended. Start the runner again. ${group.lastWords}`.trim()),
      );
    });
    createInterface(group.stdout).on('line', (line) => {
      const message = JSON.parse(line) as FromHelper;
      this.#messages.emit(message.id, message);
    });
  }

  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  /** The shell command that runs `command` in a sandbox, and a way to hear of the hosts that it is refused. */
  async confine(
    command: string,
    files: FileRules,
  ): Promise<{ sandboxed: string; listen(hear: (refused: RefusedHost) => void): Disposable }> {
    // It goes in the proxy's user name, where these letters need no escaping.
    const id = randomBytes(12).toString('hex');
    return {
      sandboxed: await this.#ask({ id, command, files }),
      listen: (hear) => {
        this.#messages.on(id, ({ refused }) => refused && hear(refused));
        return { [Symbol.dispose]: () => void this.#messages.removeAllListeners(id) };
      },
    };
  }

  async #ask(request: ToHelper): Promise<string> {
    const answered = once(this.#messages, request.id) as Promise<[FromHelper]>;
    this.group.stdin.write(`${JSON.stringify(request)}\n`);
    const [{ result, failure }] = await unlessAborted(answered, this.gone);
    if (result === undefined) throw new Error(failure);
    return result;
  }
}
