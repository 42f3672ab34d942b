import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { folders } from '../driver.js';
import { gitWith } from '../git/git.js';
import type { Environment, RunnerLog } from '../options.js';
import { type Launch, ProcessGroup } from '../process-group.js';
import { messageOf } from '../runner-error.js';
import { Scope } from '../scope.js';
import { lastLine } from '../text.js';
import { disarm } from './disarm.js';
import { type Entrance, entryScript, gitSettingsVariable } from './entry.js';
import { HelperLink, type RefusedHost } from './helper-link.js';
import { aboutRefusal } from './hosts.js';
import { seedHome, syncLogins } from './login.js';
import type { HomeFile } from './needs.js';
import { fileRules, type Policy, type Room } from './policy.js';
import { type Printed, Shell } from './shell.js';

const syncLoginsMs = 1000;
const secureMs = 120_000;
/** Each takes about 10 MB. */
const mostIdleShells = 16;
const mostRefusals = 50;

export interface SandboxPlan extends Pick<Entrance, 'loopback' | 'links'> {
  policy: Policy;
  /** The agent's. */
  environment: Environment;
  /** For the runner's own git, outside. */
  gitEnvironment: Environment;
  /** As the operator listed them. */
  hosts: string[];
  homeFiles: HomeFile[];
  /** For work that belongs to no topic. */
  spareFolder: string;
  keepWarmSeconds: number;
  log: RunnerLog;
}

/** Starts commands in sandboxes, each of which shows one topic's rooms and ends with its command. */
export class Sandbox {
  /** By folder and directory, the longest idle first. */
  readonly #shells = new Map<string, { shell: Shell; reaper: NodeJS.Timeout }>();
  /** One at a time, since all topics' logins go back to the same file. */
  #logins: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly helper: HelperLink,
    private readonly plan: SandboxPlan,
  ) {}

  get environment(): Environment {
    return this.plan.environment;
  }

  /** The command starts in the first room. */
  async start(rooms: Room[], launch: Launch, as?: 'agent'): Promise<ProcessGroup> {
    const { policy, homeFiles } = this.plan;
    const [room] = rooms;
    if (!room) throw new Error('A sandbox needs a directory to start in.');
    for (const name of [folders.home, folders.temporary, folders.output, folders.received, folders.seed])
      await mkdir(join(room.folder, name), { recursive: true });
    const isSeeded = as === 'agent' && homeFiles.length > 0;
    if (isSeeded) await this.#inTurn(() => seedHome(room.folder, homeFiles));

    const confined = await this.helper.confine(
      entryScript({ ...this.plan, room, isSeeded }, launch.command),
      fileRules(policy, rooms),
    );
    const { GIT_CONFIG_PARAMETERS: gitSettings, ...environment } = launch.environment;
    const group = await ProcessGroup.start({
      ...launch,
      environment: { ...environment, [gitSettingsVariable]: gitSettings },
      sandboxed: confined.sandboxed,
      // On Linux nothing can outlive the sandbox's own tree of processes.
      endsStrays: process.platform === 'linux' ? undefined : true,
    });

    const listening = confined.listen(this.#reporterFor(group));
    const syncing = isSeeded ? setInterval(() => void this.#syncLogins(room), syncLoginsMs) : undefined;
    void group.exited
      .then(() => group.end())
      .then(() => {
        listening[Symbol.dispose]();
        clearInterval(syncing);
      });
    return group;
  }

  /** Runs a script of the runner's own in a room. That is how it changes anything where the agent can write. */
  run(room: Room, script: string, signal: AbortSignal): Promise<Printed> {
    const key = keyOf(room);
    const known = this.#shells.get(key);
    clearTimeout(known?.reaper);
    this.#shells.delete(key);
    // With the agent's home, git would run whatever the agent's own settings name.
    const launch = { command: 'HOME=/dev/null exec /bin/sh', directory: room.directory, environment: this.environment };
    const shell = known && !known.shell.isOver ? known.shell : new Shell(this.start([room], launch));
    const reaper = setTimeout(
      () => (shell.isBusy ? reaper.refresh() : void this.#end(key)),
      this.plan.keepWarmSeconds * 1000,
    );
    this.#shells.set(key, { shell, reaper });

    const idle = [...this.#shells].filter(([other, entry]) => other !== key && !entry.shell.isBusy);
    for (const [oldest] of idle.slice(0, -mostIdleShells)) void this.#end(oldest);
    return shell.run(script, signal);
  }

  /** Call it before a room's directory is removed. */
  leave(room: Room): Promise<void> {
    return this.#end(keyOf(room));
  }

  /** Takes back a renewed login, and disarms what the agent has left. It never rejects. */
  async secure(rooms: Room[]): Promise<string[]> {
    const { gitEnvironment, log } = this.plan;
    const secureRoom = (room: Room): Promise<string[]> =>
      new Scope()
        .abortAfter(secureMs, new Error('It took too long.'))
        .run((signal) => disarm(room, (script) => this.run(room, script, signal), gitWith(gitEnvironment, signal)))
        .catch((error: unknown) => [
          `The topic's files could not be checked for git hooks, so do not run git in them outside the sandbox. ${lastLine(messageOf(error))}`,
        ]);
    if (rooms[0]) await this.#syncLogins(rooms[0]);
    const notes = (await Promise.all(rooms.map(secureRoom))).flat();
    for (const note of notes) log.warn({ directory: rooms[0]?.directory }, note);
    return notes;
  }

  /** Lends a room of no topic's, which is then removed. */
  async inSpareRoom<Result>(use: (room: Room) => Promise<Result>): Promise<Result> {
    const { spareFolder } = this.plan;
    await mkdir(spareFolder, { recursive: true });
    const folder = await mkdtemp(join(spareFolder, 'check-'));
    const room = { folder, directory: join(folder, folders.scratch) };
    await mkdir(room.directory);
    try {
      return await use(room);
    } finally {
      await this.#syncLogins(room);
      await this.leave(room);
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#shells.keys()].map((key) => this.#end(key)));
    await this.helper.group.end();
  }

  /** Names each refused host once to each listener, which is once a turn. */
  #reporterFor(group: ProcessGroup): (refused: RefusedHost) => void {
    let [told, listener] = [new Set<string>(), group.onStderr];
    return (refused) => {
      if (listener !== group.onStderr) [told, listener] = [new Set(), group.onStderr];
      const line = aboutRefusal(refused, this.plan.hosts);
      if (told.has(line) || told.size >= mostRefusals) return;
      told.add(line);
      group.addToStderr(line);
    };
  }

  #syncLogins({ folder }: Room): Promise<void> {
    return this.#inTurn(() => syncLogins(folder, this.plan.homeFiles));
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#logins.then(work);
    this.#logins = done.catch(() => undefined);
    return done;
  }

  async #end(key: string): Promise<void> {
    const known = this.#shells.get(key);
    this.#shells.delete(key);
    clearTimeout(known?.reaper);
    await known?.shell.end();
  }
}

const keyOf = ({ folder, directory }: Room): string => `${folder}\0${directory}`;
