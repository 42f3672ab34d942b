import { expect } from 'vitest';
import type { Turn } from '../../src/client/index.js';
import type { Deployment, TestAgent } from './deployment.js';
import { type AnyWebhook, gist, githubSubjects, requestFor, type Subject } from './forge-subjects.js';
import { longLease, nextTurn } from './turn-scenes.js';
import { sharedDeployment } from './use-deployment.js';

/** A shared Doorsill in which no lease ends and no sweep comes unasked. */
export const quietDeployment = (settings = longLease): Promise<Deployment> => sharedDeployment(settings);

export const notificationsOf = ({ items }: Turn) =>
  items.flatMap((item) => (item.type === 'forge' ? item.notification : []));

export const gists = (turn: Turn) => notificationsOf(turn).map(gist);

/** The steps of a subscription's life in a running Doorsill. */
export function forgeScenes(deployment: Deployment) {
  const { github, linear, temporal } = deployment;

  /** One after another, each to the end of its workflow. */
  async function deliver(...webhooks: (AnyWebhook | AnyWebhook[])[]): Promise<void> {
    for (const webhook of webhooks.flat()) {
      const answer = await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
      const hasPassed = ['success', 'neutral', 'skipped'].includes(webhook.body.check_run?.conclusion);
      const outcome = hasPassed ? { outcome: 'dropped', reason: 'unused_action' } : { outcome: 'accepted' };
      expect(answer).toEqual({ status: 200, text: JSON.stringify(outcome) });
      if (!hasPassed) await temporal.workflow.getHandle(webhook.deliveryId).result();
    }
  }

  async function watch(subject: Subject, given?: TestAgent) {
    const agent = given ?? (await deployment.addAgent());
    const first = await agent.subscribe(requestFor(subject));
    return {
      agent,
      first,
      workflow: temporal.workflow.getHandle(`subscription/${first.id}`),
      delivered: async () => (await agent.getSubscription(first.id)).deliveredRevision,
      revision: async () => (await agent.getSubscription(first.id)).revision,
    };
  }

  /** Resolves when the turn's acks have been sent. */
  async function complete(agent: TestAgent, turn: Turn): Promise<Turn> {
    await agent.completeTurn(turn.id);
    await temporal.workflow.getHandle(`turn/${turn.id}`).result();
    return turn;
  }

  /** Resolves when the turn's workflow has parked its one item. */
  async function park(agent: TestAgent): Promise<Turn> {
    const turn = await nextTurn(agent);
    await deployment.db.query('UPDATE inbox_items SET failed_attempts = 4 WHERE turn_id = $1', [turn.id]);
    await agent.failTurn(turn.id, 'Broken.');
    await temporal.workflow.getHandle(`turn/${turn.id}`).result();
    return turn;
  }

  /** What the Temporal UI shows of a subscription's workflow. */
  async function shown(subscriptionId: string) {
    const workflow = temporal.workflow.getHandle(`subscription/${subscriptionId}`);
    const { currentDetails } = await workflow.query<{ currentDetails?: string }>('__temporal_workflow_metadata');
    const labels = (await workflow.describe()).typedSearchAttributes.getAll();
    const label = (name: string) => labels.find(({ key }) => key.name === name)?.value;
    return { details: currentDetails, stage: label('DoorsillStage'), agent: label('DoorsillAgent') };
  }

  return {
    ...githubSubjects(github),
    deliver,
    watch,
    complete,
    park,
    shown,
    finishNext: async (agent: TestAgent) => complete(agent, await nextTurn(agent)),
  };
}
