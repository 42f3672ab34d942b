import { expect } from 'vitest';
import type { Turn } from '../../src/client/index.js';
import type { Issue } from '../../src/stand-ins/linear/stand-in.js';
import type { Deployment } from './deployment.js';
import { type AnyWebhook, githubSubjects } from './forge-subjects.js';
import { nextTurn } from './turn-scenes.js';

export const epicSettings = { LINEAR_EPIC_LABEL: 'Epic', LINEAR_BLOCKERS: 'wait', DOORSILL_LEASE_SECONDS: '3600' };

type IssueTurn = Turn & { issue: Issue };

/** A plan in Linear, and what agents and people do with it. */
export function epicScenes(doorsill: Deployment) {
  const { linear, github, db } = doorsill;

  async function send(...webhooks: (AnyWebhook | AnyWebhook[])[]): Promise<void> {
    for (const webhook of webhooks.flat())
      expect(await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook))).toMatchObject({
        status: 200,
      });
  }

  /** `blockers` names each child, with those that block it. All go to one new Manager. */
  async function plan(blockers: Record<string, string[]>, { labels = ['Epic'] } = {}) {
    const agent = await doorsill.addAgent(undefined, { role: 'manager' });
    const repo = githubSubjects(github).newRepo();
    const issues: Record<string, Issue> = {};

    async function add(title: string, fields = {}): Promise<Issue> {
      const issue = (issues[title] = linear.createIssue({ title, parent: issues.parent, ...fields }));
      await db.query(
        `INSERT INTO forge_authored_artifacts (provider, artifact_id, agent_id) VALUES ('linear', $1, $2)`,
        [issue.id, agent.id],
      );
      return issue;
    }
    const parent = await add('parent', { labels, description: 'Rebuild the checkout.' });
    for (const name of Object.keys(blockers)) await add(name);
    for (const [name, others] of Object.entries(blockers))
      for (const other of others) linear.relate(issues[other], 'blocks', issues[name]);

    const read = () => doorsill.admin.getEpic(parent.identifier);
    const states = async () => Object.fromEntries((await read()).issues.map(({ title, state }) => [title, state]));

    async function openPull(turn: IssueTurn) {
      const head = `work/${turn.issue.title}`;
      if (!github.artifacts(repo).some(({ title }) => title === turn.issue.title)) github.pushBranch(repo, head);
      const input = { repo, head, title: turn.issue.title };
      const { number } = await agent.useTool('create_pull_request', input, turn.topic.id);
      return github.artifact({ repo, number });
    }

    async function take(): Promise<IssueTurn> {
      const turn = await nextTurn(agent);
      return { ...turn, issue: Object.values(issues).find(({ identifier }) => identifier === turn.topic.name) };
    }

    /** The next turn that has a message. Turns with only news are completed on the way. */
    async function nextPrompt(): Promise<IssueTurn> {
      for (;;) {
        const turn = await take();
        if (turn.items.some(({ type }) => type === 'message')) return turn;
        await agent.completeTurn(turn.id);
      }
    }

    return {
      agent,
      repo,
      issues,
      parent,
      add,
      read,
      openPull,
      take,
      nextPrompt,
      async delegate(this: void, issue = parent): Promise<string> {
        const webhook = linear.delegate(issue);
        await send(webhook);
        await doorsill.temporal.workflow.getHandle(webhook.deliveryId).result();
        return webhook.sessionId;
      },
      /** The agent takes the next child, and opens its pull request. */
      async work(this: void, costUsd?: number) {
        const turn = await nextPrompt();
        const pull = await openPull(turn);
        if (costUsd) await agent.reportUsage(turn.id, { costUsd });
        await agent.completeTurn(turn.id, `Opened it for ${turn.issue.title}.`);
        return { name: turn.issue.title, turn, pull };
      },
      shows: (wanted: Record<string, string>) => expect.poll(states).toMatchObject(wanted),
      finish: (name: string) => send(linear.updateIssue(issues[name], { state: 'Done' })),
      started: () =>
        Object.keys(issues).filter((name) => name !== 'parent' && linear.sessionIds(issues[name]).length > 0),
    };
  }

  return { send, plan };
}
