import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { packageFile } from '../../src/platform/package-file.js';
import type { Deployment, TestAgent } from './deployment.js';
import type { Program, Settings } from './program.js';
import { scratchFolder } from './scratch-folder.js';

export type Step = [name: string, ...values: unknown[]];
type Recorded = Record<string, unknown> & { event: string; pid: number; text: string; sessionId: string };

/** A message that the scripted agent plays. */
export const script = (...steps: Step[]): string => `script: ${JSON.stringify(steps)}`;

/** A process that has exited but has no parent to collect it counts as gone. */
export function isRunning(pid: number): boolean {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

export async function eventually<Found>(look: () => Promise<Found | undefined> | Found | undefined): Promise<Found> {
  let found: Found | undefined;
  await expect.poll(async () => (found = await look())).toBeDefined();
  return found!;
}

/** An agent, a person who gives it work, and a scratch directory, for one test. */
export async function runnerScene(deployment: Deployment, given?: TestAgent) {
  const agent = given ?? (await deployment.addAgent());
  const { token } = await deployment.admin.addUser({ handle: `user-${randomUUID().slice(0, 8)}` });
  const person = new DoorsillClient(deployment.url, token);
  const directory = scratchFolder();
  const runners: Program[] = [];
  onTestFinished(async () => {
    await Promise.all(runners.map((runner) => runner.stop()));
  });

  /** The runner gets every one of the server's settings too, as it would in the same shell. */
  function run(flags: string[], settings: Settings = {}): Program {
    const own = { DOORSILL_URL: deployment.url, DOORSILL_TOKEN: agent.token, DOORSILL_DATA_DIR: directory };
    const runner = deployment.run(['run', ...flags], { ...own, ...settings });
    runners.push(runner);
    return runner;
  }

  function recorded(event: string): Recorded[] {
    const journal = join(directory, 'journal');
    const lines = existsSync(journal) ? readFileSync(journal, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line): Recorded => JSON.parse(line)).filter((line) => line.event === event);
  }

  /** Oldest first. */
  const turns = async (topicId: string) => (await person.listTurns(topicId)).reverse();

  async function replies(topicId: string): Promise<string[]> {
    const messages = await person.listMessages(topicId);
    return messages.filter(({ author, ask }) => author === agent.handle && !ask).map(({ text }) => text);
  }

  const waits = async () => (await deployment.admin.listWaits()).filter((wait) => wait.agent === agent.handle);
  const wait = () => eventually(async () => (await waits())[0]);

  return {
    agent,
    person,
    personToken: token,
    directory,
    run,
    recorded,
    turns,
    replies,
    waits,
    wait,
    /** Makes the trial turn of the agent's wait due at once. */
    tryNow: async () => deployment.admin.tryNow((await wait()).id),
    acp: (...traits: string[]) => [
      '--acp',
      `exec '${process.execPath}' '${packageFile('test/support/scripted-agent.js')}' '${directory}' ${traits.join(' ')}`,
    ],
    start: async (text: string, name = `Topic ${randomUUID()}`) =>
      (await person.startTopic(agent.handle, name, text)).topicId,
    /** Waits for the scripted agent's first, or a later, record of an event. */
    seen: (event: string, nth = 1) => eventually(() => recorded(event)[nth - 1]),
    reply: (topicId: string, nth = 1) => eventually(async () => (await replies(topicId))[nth - 1]),
    ended: (topicId: string, nth = 1) =>
      eventually(async () => (await turns(topicId)).filter(({ state }) => state !== 'open')[nth - 1]),
    /** Lets an agent go on that waits for this file. */
    open: (name: string) => writeFileSync(join(directory, name), ''),
    ask: (topicId: string) => eventually(async () => (await person.listAsks()).find((ask) => ask.topicId === topicId)),
    inbox: async () =>
      (await deployment.db.query('SELECT state, failed_attempts FROM inbox_items WHERE agent_id = $1', [agent.id]))
        .rows,
  };
}

/** What `inbox` gives for one message that waits, and has lost no attempt. */
export const untouched = [{ state: 'pending', failed_attempts: 0 }];
