import type { Order } from '../agent.js';
import { hasStatus } from '../errands.js';
import type { Deferral, Evidence } from '../evidence.js';
import { budgetUsd } from './crew.js';
import type { Scene, Story } from './scene.js';

export function waitStories(scene: Scene) {
  const { admin, errands, upheaval, notices } = scene;
  const deferrals: (() => Deferral)[] = [];
  const budgets: Evidence['budgets'] = [];

  /** The agent is out of quota for some seconds, in one topic or in all. */
  const deferral: Story = async (dice) => {
    const [scope, lastsMs] = [dice() < 0.25 ? ('agent' as const) : ('topic' as const), 2000 + dice() * 4000];
    const reason = 'The model is out of quota.';
    /** By turn. It stays the same, so that it is the true one even if an answer is lost. */
    const ends = new Map<string, number>();
    let isStopped = true;
    const order: Order = {
      async obey({ agent, turn: { id: turnId, topic } }) {
        const until = ends.get(turnId) ?? ends.set(turnId, Date.now() + lastsMs).get(turnId)!;
        await agent.client.deferTurn(turnId, { reason, scope, until: new Date(until).toISOString() }).catch((error) => {
          if (hasStatus(error, 400)) ends.delete(turnId);
          throw error;
        });
        // A whole agent's wait is shared with its other deferrals, any of which can end it.
        if (scope === 'agent') return;
        scene.readTurns(topic.id);
        const waits = await errands.persist('the list of waits', () => admin.listWaits({ topicId: topic.id }));
        const isShown = Date.now() < until ? waits.some((wait) => wait.reason === reason) : undefined;
        const isInterrupted = () => isStopped || agent.isLeaving || upheaval.moved.has(topic.id);
        deferrals.push(() => ({ turnId, topicId: topic.id, until, isShown, isInterrupted: isInterrupted() }));
      },
    };
    const { resumed, obeyed } = await scene.commission(order, dice, { isHeld: true });
    isStopped = resumed !== undefined;
    return obeyed();
  };

  /** A turn spends the topic's budget. An admin raises it once Linear and a notice have both said why work waits. */
  const budget: Story = async (dice) => {
    const order: Order = { obey: ({ agent, turn }) => agent.client.reportUsage(turn.id, { costUsd: budgetUsd }) };
    const { sessionId, topic } = await scene.commission(order, dice, { isHeld: true });
    // If the report's answer is lost and the turn is taken away, no other turn can come to repeat it.
    const isSpent = () => order.isDone || notices.hasTold('budget', topic.id);
    await errands.until(`the budget of ${topic.name} to be spent`, isSpent);
    const hold = { marker: scene.prompt(sessionId, dice, { isHeld: true }).marker, raisedAt: Infinity };
    budgets.push(hold);
    const isTold = () => scene.shows(sessionId, /has to wait.* budget of/);
    await errands.until(`Linear to say that ${topic.name} waits for its budget`, isTold, 300);
    await errands.until(`a notice of the budget of ${topic.name}`, () => notices.hasTold('budget', topic.id), 300);
    hold.raisedAt = Date.now();
    await errands.persist(`a higher budget for ${topic.name}`, () => admin.setTopicBudget(topic.id, 100 * budgetUsd));
    return true;
  };

  return { stories: { deferral, budget }, evidence: () => ({ budgets, deferrals: deferrals.map((read) => read()) }) };
}
