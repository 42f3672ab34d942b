import { setTimeout } from 'node:timers/promises';
import type { DoorsillClient, Turn } from '../../src/client/index.js';
import { Scope } from '../../src/runner/scope.js';
import type { Agent, Mind } from './agent.js';
import { hasStatus } from './errands.js';

/** A turn loop of one's own, as the manual describes it. It can be steered, and runs until its agent is removed. */
export function startLoop(agent: Agent, mind: Mind, running: AbortSignal): void {
  /** Repeats a call through outages and rotations. A frozen server is given up on after `seconds`. */
  async function persist<Answer>(
    signal: AbortSignal,
    seconds: number,
    call: (client: DoorsillClient, signal: AbortSignal) => Promise<Answer>,
  ): Promise<Answer> {
    for (; ; await setTimeout(500, undefined, { signal })) {
      try {
        return await new Scope(signal).abortAfter(seconds * 1000).run((inTime) => call(agent.client, inTime));
      } catch (error) {
        if (agent.isRemoved || hasStatus(error, 400, 403, 404, 409)) throw error;
      }
    }
  }

  async function keepLease({ id }: Turn, held: AbortSignal): Promise<void> {
    while (!(await persist(held, 6, (client, signal) => client.heartbeat(id, 2, signal))).cancelled);
  }

  async function listen({ id, items }: Turn, held: AbortSignal): Promise<never> {
    for (;;) {
      const options = { waitSeconds: 10, known: items.map((item) => item.id) };
      items.push(...(await persist(held, 15, (client, signal) => client.takeItems(id, options, signal))).items);
    }
  }

  async function work(turn: Turn): Promise<void> {
    const held = new Scope(running);
    void keepLease(turn, held.signal)
      .catch(() => undefined)
      .then(() => held.abort());
    if (turn.items.some(({ type }) => type === 'message')) listen(turn, held.signal).catch(() => undefined);
    try {
      const { reply, heard } = await mind.take({ agent, turn, signal: held.signal });
      await persist(running, 10, (client, signal) => client.completeTurn(turn.id, reply, signal, heard));
    } catch {
      await persist(running, 10, (client, signal) => client.releaseTurn(turn.id, signal)).catch(() => undefined);
    }
    held.abort();
  }

  async function poll(): Promise<never> {
    for (;;) {
      const turn = await persist(running, 60, (client, signal) => client.takeTurn(20, signal));
      if (turn) void work(turn);
    }
  }
  poll().catch(() => undefined);
}
