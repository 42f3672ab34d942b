import { WorkflowFailedError } from '@temporalio/client';
import { expect } from 'vitest';
import type { Turn } from '../../src/client/index.js';
import type { Issue, Webhook } from '../../src/stand-ins/linear/stand-in.js';
import { acknowledgement } from '../../src/status/update.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import type { Deployment, TestAgent } from './deployment.js';
import { sessionAtRest } from './session-at-rest.js';
import { nextTurn } from './turn-scenes.js';

/** The steps of a Linear conversation. Each returns once the workflow that it caused has ended. */
export function linearStory({ linear, temporal, db }: Deployment) {
  /** How the workflow's latest run ends, such as `COMPLETED` or `FAILED`. */
  async function ended(workflowId: string): Promise<string> {
    const workflow = temporal.workflow.getHandle(workflowId);
    await workflow.result().catch((error: unknown) => {
      if (!(error instanceof WorkflowFailedError)) throw error;
    });
    return (await workflow.describe()).status.name;
  }

  async function deliver(webhook: Webhook): Promise<string> {
    expect(await linear.deliver(webhook)).toMatchObject({ status: 200 });
    return ended(webhook.deliveryId);
  }

  async function answer(agent: TestAgent, reply = 'Done.'): Promise<Turn> {
    const turn = await agent.takeTurn(60);
    if (!turn) throw new Error(`No turn came for @${agent.handle}.`);
    await agent.completeTurn(turn.id, reply);
    await ended(`turn/${turn.id}`);
    return turn;
  }

  /** Lets the session hear that the turn has begun before it ends, so that what Linear shows is always the same. */
  async function answerSlowly(agent: TestAgent, sessionId: string, meanwhile = () => {}): Promise<Turn> {
    await sessionAtRest({ db, temporal }, sessionId);
    const turn = await nextTurn(agent);
    await sessionAtRest({ db, temporal }, sessionId);
    meanwhile();
    await agent.completeTurn(turn.id, 'Done.');
    await ended(`turn/${turn.id}`);
    return turn;
  }

  /** The session as a person sees it, once Doorsill has nothing left to send. */
  async function seenInFull(sessionId: string) {
    await sessionAtRest({ db, temporal }, sessionId);
    const { status, activities, externalUrls } = linear.session(sessionId);
    return {
      status,
      activities: activities.map(({ content: { type, body, action } }) =>
        type === 'thought' && body === acknowledgement.body ? type : `${type}: ${body ?? action}`,
      ),
      links: externalUrls.length,
    };
  }

  /** The same without progress, which is skipped when its turn ends before it is sent. */
  async function seen(sessionId: string) {
    const session = await seenInFull(sessionId);
    return { ...session, activities: session.activities.filter((one) => !/^(thought|action): /.test(one)) };
  }

  /** What `@linear` has posted in the session's topic, oldest first. */
  async function posted(sessionId: string): Promise<string[]> {
    const { rows } = await db.query<{ text: string }>(
      `SELECT text FROM linear_agent_sessions session JOIN messages USING (topic_id)
         JOIN accounts ON accounts.id = author_id
       WHERE session.id = $1 AND handle = 'linear' ORDER BY position`,
      [sessionId],
    );
    return rows.map(({ text }) => text);
  }

  return {
    ended,
    deliver,
    answer,
    answerSlowly,
    seen,
    seenInFull,
    posted,
    /** The unsent webhook for a new issue. */
    delegation: (promptContext = 'Please fix it.') => linear.delegate(linear.createIssue(), { promptContext }),
    own: (issue: Issue, agent: TestAgent) => recordOwner(db, { provider: 'linear', artifactId: issue.id }, agent.id),
  };
}

/** What `seen` gives for a session that had one prompt and the standard answer. */
export const answeredOnce = { status: 'complete', activities: ['thought', 'response: Done.'], links: 1 };

/** What `seenInFull` gives for the same, after `answerSlowly`. */
export const answeredSlowly = { ...answeredOnce, activities: ['thought', 'action: Working', 'response: Done.'] };
