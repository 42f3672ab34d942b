import { ApiError, type DoorsillClient, type LogEntry, type Turn } from '../client/index.js';
import { type Answering, answerTurn, type TurnToWork } from './answer-turn.js';
import { type Delay, sendDeferral, TurnDeferred } from './deferral.js';
import type { TurnRecords } from './driver.js';
import { Lease } from './lease.js';
import type { RunnerLog } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { Scope, waitAtMost } from './scope.js';
import { Steering } from './steering.js';
import { cut, replyLimit } from './text.js';
import { TurnLog } from './turn-log.js';
import { TurnUsage } from './usage.js';

/** How long an outcome waits for the report of usage, which a budget needs before the next turn is offered. */
const usageFirstMs = 5000;

export interface Working extends Answering {
  log: RunnerLog;
  /** Aborted to end the runner. */
  running: Scope;
  /** Aborts a little after that, which is how long an outcome may keep the runner from exiting. */
  leaving: AbortSignal;
}

type Outcome =
  | { is: 'completed'; reply: string; heard: string[] | undefined }
  | { is: 'deferred'; cause: string; delay: Delay }
  | { is: 'failed' | 'withdrawn' | 'released'; cause: string };

/** Sees one leased turn through to its outcome. It never rejects. */
export async function workTurn(working: Working, turn: TurnToWork): Promise<void> {
  const { link, log, leaving } = working;
  const about = { turnId: turn.id, topic: turn.topic.name };
  const lease = new Lease(link, turn);
  const turnLog = new TurnLog({
    send(entries, open) {
      const safe = JSON.parse(link.withoutToken(JSON.stringify(entries))) as LogEntry[];
      return link.persist(open, (api, signal) => api.appendToLog(turn.id, safe, signal));
    },
    onLoss: (error) => log.warn({ ...about, cause: messageOf(error) }, 'Part of the turn log was lost'),
  });

  log.info({ ...about, attempt: turn.attempt }, 'Turn started');
  const records = { log: turnLog, steering: new Steering(link, turn.id, turnLog), usage: new TurnUsage() };
  const outcome = await findOutcome(working, turn, lease, records);
  const logged = turnLog.close();
  const count = (): Promise<void> =>
    records.usage
      .report(link, turn.id, leaving)
      .catch((error: unknown) => log.warn({ ...about, cause: messageOf(error) }, "The turn's usage was not recorded"));
  // A deferral goes first, since its tokens may date from before the outage, and would pass for the model's return.
  const counted = outcome.is === 'deferred' ? undefined : count();
  if (counted) await waitAtMost(usageFirstMs, counted);
  let isLeaseLost = outcome.is === 'withdrawn' && lease.isLost;
  try {
    if (outcome.is !== 'withdrawn') {
      // The server takes a deferral even after the lease has lapsed.
      const limits = outcome.is === 'deferred' ? [leaving] : [lease.lapsed, leaving];
      await new Scope(...limits).run((reporting) =>
        link.persist(reporting, (api, signal) => report(api, turn, outcome, signal)),
      );
    }
    if (outcome.is === 'completed') log.info(about, 'Turn completed');
    else log[outcome.is === 'failed' ? 'warn' : 'info']({ ...about, cause: outcome.cause }, `Turn ${outcome.is}`);
  } catch (error) {
    isLeaseLost = lease.isLost || (error instanceof ApiError && error.status === 409);
    log.warn(
      { ...about, cause: messageOf(error) },
      'Doorsill did not hear how the turn ended, and will offer it again',
    );
  }
  lease.drop();
  if (isLeaseLost && outcome.is !== 'failed') {
    // This runner lives, so the items are not to blame, and must not be parked for outages. A refusal leaves nothing to do.
    await link.persist(leaving, (api, signal) => api.releaseTurn(turn.id, signal)).catch(() => undefined);
  }
  await Promise.all([logged, counted ?? count()]);
}

async function findOutcome(working: Working, turn: TurnToWork, lease: Lease, records: TurnRecords): Promise<Outcome> {
  const { link, running } = working;
  const scope = new Scope(running.signal, lease.withdrawn);
  try {
    const reply = await scope.run(() => answerTurn(working, turn, records, scope));
    return { is: 'completed', reply: cut(link.withoutToken(reply).trim(), replyLimit), heard: records.steering.heard };
  } catch (error) {
    // First, or the runner would lease the released turn again.
    if (error instanceof RunnerError) running.abort(error);
    if (lease.withdrawn.aborted) return { is: 'withdrawn', cause: messageOf(lease.withdrawn.reason) };
    if (running.signal.aborted) return { is: 'released', cause: 'The runner is stopping.' };
    const cause = cut(link.withoutToken(messageOf(error)), 10_000);
    if (error instanceof TurnDeferred) return { is: 'deferred', cause, delay: { ...error.delay, reason: cause } };
    return { is: 'failed', cause };
  }
}

function report(api: DoorsillClient, { id }: Turn, outcome: Outcome, signal: AbortSignal): Promise<void> {
  if (outcome.is === 'completed') return api.completeTurn(id, outcome.reply, signal, outcome.heard);
  if (outcome.is === 'deferred') return sendDeferral(api, id, outcome.delay, signal);
  return outcome.is === 'failed' ? api.failTurn(id, outcome.cause, signal) : api.releaseTurn(id, signal);
}
