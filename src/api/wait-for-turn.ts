import type { Request, Response } from 'express';
import type { Account } from '../accounts/account.js';
import type { RunnerAbout } from '../accounts/runner.js';
import { noteRunner } from '../accounts/runners.js';
import { messageOf } from '../platform/failures.js';
import { askForRepository, type RepositoryQuestion } from '../turns/ask-repository.js';
import type { TurnSetting } from '../turns/lease-facts.js';
import { type LeaseTerms, leaseTurn } from '../turns/lease-turn.js';
import { startTurn } from '../turns/start-turn.js';
import type { LeasedTurn } from '../turns/turn.js';
import type { ApiDependencies } from './dependencies.js';
import { longPoll } from './long-poll.js';
import { wake } from './wake.js';

class CallerLeft extends Error {}

/** Leases a turn as soon as the calling agent has one, or gives up after `waitSeconds`. */
export async function waitForTurn(
  api: ApiDependencies,
  request: Request,
  response: Response,
  { waitSeconds, runnerId, runner }: { waitSeconds: number; runnerId?: string; runner?: RunnerAbout },
): Promise<LeasedTurn | undefined> {
  const agent = await api.callers.require('agent', request);
  using _online = api.attend(agent.id);
  using _alive = runnerId === undefined ? undefined : await keepAlive(api, agent.id, { ...runner, id: runnerId });

  async function ask(question: RepositoryQuestion): Promise<void> {
    await askForRepository(api.db, api.forges, question);
    await wake(api, { topicIds: [question.topic.id] });
  }
  return await longPoll(api, request, response, {
    key: agent.id,
    waitSeconds,
    look: (onHeld) => leaseFor(api, agent, response, (terms) => leaseTurn(api.db, { ...terms, runnerId, onHeld, ask })),
  });
}

/** Counts the runner as alive until the result is disposed of, and for up to a lease after. */
async function keepAlive(
  { db, leaseSeconds, log }: ApiDependencies,
  agentId: string,
  runner: RunnerAbout & { id: string },
): Promise<Disposable> {
  const note = (): Promise<void> => noteRunner(db, agentId, runner, leaseSeconds);
  await note();
  const timer = setInterval(
    () => void note().catch((error: unknown) => log.warn(`Could not note a runner as alive: ${messageOf(error)}`)),
    (leaseSeconds * 1000) / 3,
  );
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Runs `lease` on this server's terms. Nothing is leased if the caller has gone by then. */
export async function leaseFor(
  api: ApiDependencies,
  agent: Account,
  response: Response,
  lease: (terms: LeaseTerms) => Promise<LeasedTurn | undefined>,
): Promise<LeasedTurn | undefined> {
  const { temporal, leaseSeconds, automaticTurnCap, turnsPerHour } = api;
  const watch = (turnId: string, setting: TurnSetting): Promise<void> =>
    startTurn(temporal, turnId, setting, leaseSeconds);
  let hasUpdates = false;
  function beforeCommit(queuedUpdates: boolean): void {
    // A turn that nobody receives would cost its items an attempt and a whole lease of waiting.
    if (response.closed) throw new CallerLeft();
    hasUpdates = queuedUpdates;
  }
  let hasNewWait = false;
  const onWait = (): void => void (hasNewWait = true);
  try {
    const turn = await lease({ agent, leaseSeconds, automaticTurnCap, turnsPerHour, watch, beforeCommit, onWait });
    // The agent has its answer before the origins are told.
    if (turn && hasUpdates) setImmediate(() => void wake(api, { topicIds: [turn.topic.id] }));
    return turn;
  } catch (error) {
    if (error instanceof CallerLeft) return undefined;
    throw error;
  } finally {
    if (hasNewWait) await wake(api, { agentIds: [agent.id] });
  }
}
