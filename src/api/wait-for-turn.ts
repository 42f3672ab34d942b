import type { Request, Response } from 'express';
import type { LeasedTurn } from '../turns/turn.js';
import { leaseTurn } from '../turns/lease-turn.js';
import { startTurn } from '../turns/start-turn.js';
import type { ApiDependencies } from './dependencies.js';
import { longPoll } from './long-poll.js';

class CallerLeft extends Error {}

/** Leases a turn as soon as the calling agent has one, or gives up after `waitSeconds`. */
export async function waitForTurn(
  api: ApiDependencies,
  request: Request,
  response: Response,
  waitSeconds: number,
): Promise<LeasedTurn | undefined> {
  const { db, temporal, callers, leaseSeconds, automaticTurnCap } = api;
  const agent = await callers.require('agent', request);
  using _online = api.attend(agent.id);

  async function beforeCommit(turn: LeasedTurn, reportsToLinear: boolean): Promise<void> {
    await startTurn(temporal, turn, leaseSeconds, reportsToLinear);
    // A turn that nobody receives would cost its items an attempt and a whole lease of waiting.
    if (response.closed) throw new CallerLeft();
  }

  return await longPoll(api, request, response, {
    key: agent.id,
    waitSeconds,
    look: (onHeld) => leaseTurn(db, { agent, leaseSeconds, automaticTurnCap, beforeCommit, onHeld }),
  }).catch((error: unknown) => {
    if (error instanceof CallerLeft) return undefined;
    throw error;
  });
}
