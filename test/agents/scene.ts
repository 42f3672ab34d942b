import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { hostRepository } from '../../src/demo/hosted-repository.js';
import type { Deployment, TestAgent } from '../support/deployment.js';
import type { Program, Settings } from '../support/program.js';
import { eventually, runnerScene } from '../support/runner-scenes.js';
import { turnScenes } from '../support/turn-scenes.js';
import { startScriptedModel } from './model/server.js';
import { offlineAgents, offlineSettings } from './offline.js';
import { programSettings } from './programs.js';

export type AgentName = keyof typeof offlineAgents;

export const gitSettings = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: 'Test',
  GIT_COMMITTER_NAME: 'Test',
  EMAIL: 'test@example.com',
};

/** A real agent program with a home, a scripted model and a private repository of its own, for one test. */
export async function agentScene(doorsill: Deployment, name: AgentName, given?: TestAgent) {
  const model = await startScriptedModel();
  onTestFinished(() => {
    model.close();
    expect(model.outsideRequests).toEqual([]);
  });
  const scene = await runnerScene(doorsill, given);
  const { directory, agent, person } = scene;
  const tools = offlineAgents[name];
  const environment = { PATH: process.env.PATH, ...gitSettings };
  const repository = await hostRepository(doorsill.github, directory, environment, `shop-${randomUUID()}`);
  const settings = {
    ...programSettings,
    ...gitSettings,
    ...offlineSettings(tools, join(directory, 'home'), model.url),
  };
  const pidFile = join(directory, 'pid');

  function launch(flags: string[] = [], more: Settings = {}): Program {
    const place = ['--repo', repository.clone, '--github-repo', repository.name];
    return scene.run(['--acp', name, ...place, ...flags], { ...settings, ...more });
  }

  return {
    ...scene,
    model,
    tools,
    repository,

    /** Resolves when the runner waits for work. The model is asked nothing before that. */
    run: async (flags: string[] = []): Promise<Program> => {
      const runner = launch(flags);
      await runner.logged('Waiting for work');
      return runner;
    },
    launch,

    /** A first delegation, with both of the webhooks that Linear sends for it. */
    delegate: async (title: string) => {
      const { deliver, issueOwnedBy } = turnScenes(doorsill);
      const issue = await issueOwnedBy(agent);
      const webhook = doorsill.linear.delegate(issue, { promptContext: title });
      await doorsill.linear.deliver(webhook.issueWebhook);
      const sessionId = await deliver(webhook);
      const topic = await eventually(async () => (await agent.listTopics())[0]);
      return { sessionId, topic: topic.id };
    },

    /** Known once the topic's first turn has begun. */
    worktree: (): Promise<string> =>
      eventually(async () => {
        const list = await repository.git('-C', repository.clone, 'worktree', 'list', '--porcelain');
        return list.match(/(?<=^worktree ).*/gm)?.[1];
      }),

    logOf: async (topic: string, nth = 1) =>
      person.readLog((await eventually(async () => (await scene.turns(topic))[nth - 1])).id),

    /** A command that says who it is and does not end by itself while a test lasts. */
    longCommand: `sh -c 'echo $$ > ${pidFile}; exec sleep 400'`,
    longCommandPid: () => eventually(() => (existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8'))) || undefined),
  };
}
