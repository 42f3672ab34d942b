import { sleep } from '@temporalio/activity';
import pTimeout from 'p-timeout';
import { webhooksMissed } from '../domain/alerts.js';
import { messageOf, Refusal, Unavailable } from '../domain/failures.js';
import type { Tally } from '../domain/forge/reader.js';
import { type SessionEvent, sessionName } from '../domain/session/event.js';
import { type ListedEvent, recentlyLabelled, recentMentions, recentSessionEvents } from '../linear/recent-prompts.js';
import { raiseAlert } from '../store/alerts.js';
import { addToSweep } from '../store/forge/sweeps.js';
import { markSessionsChecked, neverHeard, recoveryWindow } from '../store/session/recovery.js';
import { issuesWithDeliveriesUnderWay, startSessionDelivery, startUndelegation } from '../temporal/deliveries.js';
import type { Dependencies } from './dependencies.js';

export interface RecoveryActivities {
  /** Delivers the sessions, prompts and stops that no webhook brought. Safe to repeat: each goes as a webhook's would. */
  recoverSessions(sweepId: number): Promise<void>;
}

const webhookGraceMs = 3000;
const timeOf = ({ prompt }: SessionEvent): number => Date.parse(prompt.writtenAt);

export function createRecoveryActivities({
  db,
  temporal,
  forges,
  behaviour,
  log,
  metrics,
}: Dependencies): RecoveryActivities {
  const { triggers, triggerLabel } = behaviour;

  /** A webhook has more context than a query, so one that may be on its way, or that Temporal holds, goes first. */
  async function missedOf(events: ListedEvent[], floor: Date): Promise<ListedEvent[]> {
    const unheard = await neverHeard(
      db,
      events.filter((event) => timeOf(event) >= floor.getTime()),
    );
    if (unheard.length === 0) return [];
    const graceMs = Math.max(...unheard.map(timeOf)) + webhookGraceMs - Date.now();
    if (graceMs > 0) await sleep(Math.min(graceMs, webhookGraceMs));
    const underWay = await issuesWithDeliveriesUnderWay(temporal);
    return (await neverHeard(db, unheard)).filter((event) => !underWay.has(sessionName(event)));
  }

  /** The workflow answers for how it ends. */
  async function run(workflowId: string, start: (workflowId: string) => Promise<void>): Promise<void> {
    await start(workflowId);
    await pTimeout(temporal.workflow.getHandle(workflowId).result(), { milliseconds: 10_000 }).catch(() => undefined);
  }

  /** One after another, as they were written, so that an answer finds its ask and a stop its prompts. */
  async function deliver(events: ListedEvent[], floor: Date): Promise<number> {
    const missed = await missedOf(events, floor);
    for (const { isTakenBack, ...event } of missed.sort((a, b) => timeOf(a) - timeOf(b))) {
      const { issue, prompt } = event;
      if (issue && isTakenBack) {
        // A list does not say when it was taken back. The earliest that it can have been spares every later prompt.
        const undelegation = { issue, key: `taken-back/${prompt.key}`, at: prompt.writtenAt };
        await run(`recovered/${undelegation.key}`, (id) => startUndelegation(temporal, id, undelegation));
      }
      await run(`recovered/${prompt.key}`, (id) => startSessionDelivery(db, temporal, id, event));
      metrics.recovered.inc({ kind: prompt.role });
    }
    return missed.length;
  }

  async function recover(tally: Tally & { recovered: number }): Promise<void> {
    const window = await recoveryWindow(db);
    const recent = { ask: forges.askLinear, app: await forges.linearAppUser(), since: window.changedSince, tally };
    if (triggers.includes('sessions'))
      tally.recovered += await deliver(await recentSessionEvents(recent), window.floor);
    if (triggers.includes('comments')) {
      const labelled = triggerLabel ? await recentlyLabelled(recent, triggerLabel) : [];
      tally.recovered += await deliver([...(await recentMentions(recent)), ...labelled], window.floor);
    }
    await markSessionsChecked(db, window);
  }

  return {
    async recoverSessions(sweepId) {
      if (!forges.readers.linear) return;
      const counts = { requests: 0, notModified: 0, recovered: 0, failures: 0 };
      await recover(counts).catch((error: unknown) => {
        if (!(error instanceof Unavailable || error instanceof Refusal)) throw error;
        counts.failures += 1;
        log.warn({ sweepId }, `Could not look for lost Linear sessions. ${messageOf(error)}`);
      });
      await addToSweep(db, sweepId, counts);
      if (counts.recovered === 0) return;
      const alert = webhooksMissed(counts.recovered);
      await raiseAlert(db, alert);
      log.warn({ alert: alert.id, sweepId }, `${alert.message} ${alert.remedy}`);
    },
  };
}
