import type { DoorsillClient, Turn } from '../../src/client/index.js';
import type { Issue, SessionWebhook } from '../../src/stand-ins/linear/stand-in.js';
import type { Deployment, TestAgent } from './deployment.js';
import { sessionAtRest } from './session-at-rest.js';

/** No test outlasts this lease. */
export const longLease = { DOORSILL_LEASE_SECONDS: '3600' };

export const texts = ({ items }: Turn): string[] =>
  items.map((item) => (item.type === 'message' ? item.message.text : item.notification.change));

/** The agent's next turn. The wait outlasts a test, so work that fails to wake the poll fails the test. */
export async function nextTurn(agent: DoorsillClient): Promise<Turn> {
  const turn = await agent.takeTurn(300);
  if (!turn) throw new Error('The long poll ended with no turn.');
  return turn;
}

/** Ways to give agents work and to see what came of it. Each resolves when its workflow has ended. */
export function turnScenes(deployment: Deployment) {
  const { linear, temporal, db } = deployment;

  async function deliver(webhook: SessionWebhook): Promise<string> {
    const { status, text } = await linear.deliver(webhook);
    if (status !== 200) throw new Error(`The webhook was answered ${status}: ${text}`);
    await temporal.workflow.getHandle(webhook.deliveryId).result();
    return webhook.sessionId;
  }

  async function issueOwnedBy(owner: TestAgent): Promise<Issue> {
    const issue = linear.createIssue();
    await db.query(`INSERT INTO forge_authored_artifacts (provider, artifact_id, agent_id) VALUES ('linear', $1, $2)`, [
      issue.id,
      owner.id,
    ]);
    return issue;
  }

  return {
    deliver,
    issueOwnedBy,

    /** Delegates a new issue. With no owner, it goes to the supervisor. */
    delegate: async (promptContext: string, owner?: TestAgent) => {
      const issue = owner ? await issueOwnedBy(owner) : linear.createIssue();
      return { issue, sessionId: await deliver(linear.delegate(issue, { promptContext })) };
    },

    followUp: (sessionId: string, text: string) => deliver(linear.prompt(sessionId, text)),

    /** How the turn ended, once its workflow has done all that it will. */
    outcomeOf: (turn: Turn): Promise<string> => temporal.workflow.getHandle(`turn/${turn.id}`).result(),

    /** The seconds of each timer that the turn's workflow has set: the lease, then any back-off. */
    timersOf: async (turn: Turn): Promise<number[]> => {
      const { events } = await temporal.workflow.getHandle(`turn/${turn.id}`).fetchHistory();
      return events!.flatMap(({ timerStartedEventAttributes: timer }) =>
        timer ? Number(timer.startToFireTimeout!.seconds) : [],
      );
    },

    /** The responses and errors that a session has, once these turns and the session have nothing more to send. */
    answersIn: async (sessionId: string, ...turns: Turn[]) => {
      await Promise.all(turns.map(({ id }) => temporal.workflow.getHandle(`turn/${id}`).result()));
      await sessionAtRest(deployment, sessionId);
      return linear
        .session(sessionId)
        .activities.map(({ content: { type, body } }) => ({ type, body }))
        .filter(({ type }) => type === 'response' || type === 'error');
    },

    ownerOf: async (issue: Issue): Promise<string | undefined> => {
      const { rows } = await db.query(
        'SELECT handle FROM forge_authored_artifacts JOIN accounts ON id = agent_id WHERE artifact_id = $1',
        [issue.id],
      );
      return rows[0]?.handle;
    },

    inboxOf: async (agent: TestAgent) => (await deployment.admin.listAgents()).find(({ id }) => id === agent.id)?.inbox,

    failedAttemptsOf: async (agent: TestAgent): Promise<number> =>
      (await db.query('SELECT max(failed_attempts) FROM inbox_items WHERE agent_id = $1', [agent.id])).rows[0].max,
    /** Spares a test the back-off of earlier attempts. */
    setFailedAttempts: async (agent: TestAgent, count: number): Promise<void> => {
      await db.query('UPDATE inbox_items SET failed_attempts = $2 WHERE agent_id = $1', [agent.id, count]);
    },
  };
}
