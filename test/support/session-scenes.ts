import { randomUUID } from 'node:crypto';
import type { Role } from '../../src/accounts/account.js';
import { addAgent } from '../../src/accounts/add-agent.js';
import { addUser } from '../../src/accounts/users.js';
import type { Question } from '../../src/conversations/ask.js';
import type { LinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import type { PlanStep } from '../../src/status/update.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { endTurn } from '../../src/turns/end-turn.js';
import type { TurnEnd } from '../../src/turns/ending.js';
import { leaseTurn } from '../../src/turns/lease-turn.js';
import { openAsk } from '../../src/turns/open-ask.js';
import { settleTurn } from '../../src/turns/settle-turn.js';
import type { LeasedTurn } from '../../src/turns/turn.js';
import { appendToLog } from '../../src/turns/turn-log.js';
import type { SessionLane } from './session-lane.js';

const unique = (kind: string) => `${kind}-${randomUUID().slice(0, 8)}`;

export const said = (turn: Pick<LeasedTurn, 'items'> | undefined) =>
  turn?.items.map((item) => (item.type === 'message' ? item.message.text : item.notification.change));

/** A session as a person sees it: its state, and each activity in a few words. A thought's words are left out. */
export function seenIn(linear: LinearStandIn, sessionId: string) {
  const { status, activities } = linear.session(sessionId);
  return {
    status,
    activities: activities.map(({ content: { type, body, action } }) =>
      type === 'thought' ? type : `${type}: ${body ?? action}`,
    ),
  };
}

export const stopped = 'response: Stopped. Write again to resume the same conversation.';

/** What agents and people do in a lane. Each step wakes what its API call would, and lets the sessions send. */
export function sessionScenes(lane: SessionLane) {
  const { db, linear } = lane;
  const tell = (topicId: string) => lane.wake({ topicIds: [topicId] }).then(lane.send);

  async function newAgent(role: Role = 'manager', automaticTurnCap = 100) {
    const agent = { ...(await addAgent(db, { handle: unique('agent'), role })), kind: 'agent' as const };
    const lease = {
      agent,
      leaseSeconds: 3600,
      automaticTurnCap,
      turnsPerHour: 1000,
      watch: async () => {},
      beforeCommit: () => {},
      onHeld: () => {},
      onWait: () => {},
    };

    async function poll(): Promise<LeasedTurn | undefined> {
      const turn = await leaseTurn(db, lease);
      if (turn) await tell(turn.topic.id);
      return turn;
    }
    async function take(): Promise<LeasedTurn> {
      const turn = await poll();
      if (!turn) throw new Error(`@${agent.handle} has no work.`);
      return turn;
    }
    async function end({ id, topic }: LeasedTurn, how: TurnEnd): Promise<void> {
      await endTurn(db, agent, id, how);
      await settleTurn(db, { turnId: id, topicId: topic.id }, [0, 0, 0, 0]);
      await tell(topic.id);
    }
    async function ask({ topic }: LeasedTurn, questions: Question[], waitingTurnId?: string) {
      const asked = await openAsk(db, agent, { topicId: topic.id, requestId: randomUUID(), questions, waitingTurnId });
      await tell(topic.id);
      return asked;
    }
    const complete = (turn: LeasedTurn, reply?: string) => end(turn, { state: 'completed', reply });
    const fail = (turn: LeasedTurn, error = 'Broken.') => end(turn, { state: 'failed', error });

    return {
      ...agent,
      poll,
      take,
      complete,
      fail,
      ask: (turn: LeasedTurn, ...questions: Question[]) => ask(turn, questions),
      askPermission: (turn: LeasedTurn, text = 'Run it?') =>
        ask(turn, [{ text, options: [{ value: 'allow', label: 'Allow once' }, { value: 'deny' }] }], turn.id),
      async answer(reply = 'Done.'): Promise<LeasedTurn> {
        const turn = await take();
        await complete(turn, reply);
        return turn;
      },
      async park(error?: string): Promise<void> {
        for (let attempt = 1; attempt <= 5; attempt++) await fail(await take(), error);
      },
      async plan({ id }: LeasedTurn, steps: PlanStep[]): Promise<void> {
        await lane.wake(await appendToLog(db, agent.id, id, [{ key: 'plan', kind: 'plan', steps }]));
        await lane.send();
      },
    };
  }

  /** A new issue that a new Manager owns, so that no test takes another's work. */
  async function ownedIssue(automaticTurnCap?: number) {
    const agent = await newAgent('manager', automaticTurnCap);
    const issue = linear.createIssue();
    await recordOwner(db, { provider: 'linear', artifactId: issue.id }, agent.id);
    return { agent, issue };
  }

  async function delegated(automaticTurnCap?: number) {
    const { agent, issue } = await ownedIssue(automaticTurnCap);
    const created = linear.delegate(issue, { promptContext: 'Fix it.' });
    await lane.deliver(created);
    const { sessionId } = created;
    return {
      agent,
      issue,
      created,
      sessionId,
      seen: () => seenIn(linear, sessionId),
      prompt: (text: string, by?: string) => linear.prompt(sessionId, text, { by }),
      stop: () => linear.prompt(sessionId, 'Stop', { signal: 'stop' }),
    };
  }

  return {
    tell,
    newAgent,
    ownedIssue,
    delegated,
    newUser: async () => ({ ...(await addUser(db, { handle: unique('user'), admin: false })), kind: 'user' as const }),
    working: async () => {
      const scene = await delegated();
      return { ...scene, turn: await scene.agent.take() };
    },
  };
}
