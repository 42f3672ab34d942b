import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Webhook } from '../../src/stand-ins/linear/stand-in.js';
import type { LeasedTurn } from '../../src/turns/turn.js';
import { sessionLane } from '../support/session-lane.js';
import { sessionScenes } from '../support/session-scenes.js';

const lanes = { status: await sessionLane(), link: await sessionLane({ LINEAR_STATUS: 'link' }) };

const moves = {
  person: ['created', 'prompted', 'prompted', 'held', 'stop', 'undelegated'],
  network: ['arrives', 'arrives', 'arrives', 'redelivered', 'outage', 'lost answer', 'recovery'],
  agent: ['turn starts', 'turn ends', 'turn ends', 'turn fails'],
} as const;
const move = fc.record({ kind: fc.constantFrom(...Object.values(moves).flat()), pick: fc.nat(9) });
type Move = { kind: (typeof moves)[keyof typeof moves][number]; pick: number };

/** One issue, on which people, the network and an agent act in any order. A webhook comes only when it `arrives`. */
async function begin(mode: keyof typeof lanes) {
  const lane = lanes[mode];
  const { linear } = lane;
  await lane.reset();
  const { agent, issue } = await sessionScenes(lane).ownedIssue();
  const first = linear.delegate(issue);
  const sessionIds = [first.sessionId];
  const onTheWay: Webhook[] = [first];
  const arrived: Webhook[] = [];
  let turn: LeasedTurn | undefined;
  let replies = 0;
  let stops = 0;
  const turnIds = new Set<string>();
  const collect = () => onTheWay.push(...linear.outbox.splice(0).filter(({ body }) => body.action === 'prompted'));

  async function play({ kind, pick }: Move): Promise<void> {
    const sessionId = sessionIds[pick % sessionIds.length]!;
    if (kind === 'stop' || kind === 'undelegated') stops += 1;
    if (kind === 'created') {
      const created = linear.mention('@acmebot Look.', { issue });
      sessionIds.push(created.sessionId);
      onTheWay.push(created);
    } else if (kind === 'prompted') onTheWay.push(linear.prompt(sessionId, 'More.'));
    else if (kind === 'held') linear.followUp(sessionId, 'When you can.');
    else if (kind === 'stop') onTheWay.push(linear.prompt(sessionId, 'Stop', { signal: 'stop' }));
    else if (kind === 'undelegated') onTheWay.push(linear.undelegate(issue));
    else if (kind === 'outage') linear.fail({ kind: pick % 2 ? 'unavailable' : 'rate-limit' });
    else if (kind === 'lost answer') linear.fail({ kind: 'fail-after-write', times: 1 + (pick % 3) });
    else if (kind === 'recovery') linear.heal();
    else if (kind === 'redelivered') await lane.deliver(...arrived.slice(pick % arrived.length).slice(0, 1));
    else if (kind === 'arrives') {
      const webhooks = onTheWay.splice(pick % onTheWay.length, 1);
      arrived.push(...webhooks);
      await lane.deliver(...webhooks);
    } else if ((turn ??= await agent.poll())) {
      turnIds.add(turn.id);
      if (kind !== 'turn starts') {
        await (kind === 'turn ends' ? agent.complete(turn, `Reply ${++replies}.`) : agent.fail(turn));
        turn = undefined;
      }
    }
    collect();
  }

  /** Linear is back, and every webhook has come. */
  async function quieten(): Promise<void> {
    linear.heal();
    await lane.send();
    collect();
    while (onTheWay.length > 0) await play({ kind: 'arrives', pick: 0 });
  }

  async function waitingSessionIds(): Promise<string[]> {
    const { rows } = await lane.db.query(
      `SELECT unnest(linear_session_ids) AS id FROM inbox_items WHERE agent_id = $1 AND state IN ('pending', 'leased')`,
      [agent.id],
    );
    return rows.map(({ id }) => id);
  }

  async function check(): Promise<void> {
    const waiting = mode === 'status' ? await waitingSessionIds() : [];
    for (const sessionId of sessionIds) {
      const { status, activities } = linear.session(sessionId);
      // A prompt that was written in a session under way leaves it pending until its turn starts.
      expect(waiting.includes(sessionId) ? ['active', 'pending'] : ['complete', 'error']).toContain(status);
      const numbers = activities.flatMap(({ content }) => /^Reply (\d+)/.exec(content.body ?? '')?.[1] ?? []);
      expect(numbers.map(Number)).toEqual([...new Set(numbers.map(Number))].sort((a, b) => a - b));
      const count = (words: string) =>
        activities.filter(({ content }) => (content.body ?? content.action)?.startsWith(words)).length;
      expect(count('Received.')).toBeLessThanOrEqual(1);
      expect(count('Working')).toBeLessThanOrEqual(turnIds.size);
      expect(count('Stopped.')).toBeLessThanOrEqual(stops);
    }
  }

  /** A cancelled turn's reply is not taken. */
  async function replyCounts(): Promise<{ taken: number; shown: number }> {
    const { rows } = await lane.db.query(`SELECT FROM turns WHERE id = ANY ($1) AND state = 'completed'`, [
      [...turnIds],
    ]);
    const bodies = sessionIds.flatMap((id) => linear.session(id).activities.map(({ content }) => content.body));
    return { taken: rows.length, shown: new Set(bodies.filter((body) => body?.startsWith('Reply'))).size };
  }

  return { play, quieten, check, replyCounts, waitingSessionIds };
}

test.each([
  ['status', 40],
  ['link', 10],
] as const)(
  'in %s mode, after any history, a session is active just while it has work, and nothing was sent twice',
  async (mode, numRuns) => {
    await fc.assert(
      fc.asyncProperty(fc.array(move, { minLength: 8, maxLength: 30, size: 'max' }), async (history) => {
        const { play, quieten, check, replyCounts, waitingSessionIds } = await begin(mode);
        for (const one of history) await play(one);
        await quieten();
        await check();
        while ((await waitingSessionIds()).length > 0) await play({ kind: 'turn ends', pick: 0 }).then(quieten);
        await check();
        const { taken, shown } = await replyCounts();
        expect(shown).toBe(mode === 'status' ? taken : 0);
      }),
      { seed: 5, numRuns },
    );
  },
);
