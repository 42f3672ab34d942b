import { sleep } from '@temporalio/activity';
import pTimeout from 'p-timeout';
import { webhooksMissed } from '../providers/linear/alerts.js';
import { messageOf, Refusal, Unavailable } from '../platform/failures.js';
import type { Tally } from '../providers/reader.js';
import { type SessionEvent, sessionName } from '../domain/session/event.js';
import { recentlyLabelled } from '../providers/linear/recent-labels.js';
import { type Recent, recentMentions, recentSessionEvents } from '../linear/recent-prompts.js';
import { recentUndelegations } from '../providers/linear/recent-undelegations.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { addToSweep } from '../subscriptions/sweeps.js';
import { markSessionsChecked, neverHeard, recoveryWindow, undelegationsNeverHeard } from '../routing/unheard.js';
import { issuesWithDeliveriesUnderWay, startSessionDelivery, startUndelegation } from '../temporal/deliveries.js';
import type { Dependencies } from './dependencies.js';

export interface RecoveryActivities {
  /** Delivers the sessions, prompts and stops that no webhook brought. Safe to repeat: each goes as a webhook's would. */
  recoverSessions(sweepId: number): Promise<void>;
}

type Counts = Tally & { recovered: number; failures: number };

const webhookGraceMs = 3000;
const timeOf = ({ prompt }: SessionEvent): number => Date.parse(prompt.writtenAt);

/** A webhook has more context than a query, so one that may be on its way goes first. */
async function waitForWebhooks(times: number[]): Promise<void> {
  const graceMs = Math.max(...times) + webhookGraceMs - Date.now();
  if (graceMs > 0) await sleep(Math.min(graceMs, webhookGraceMs));
}

export function createRecoveryActivities({
  db,
  temporal,
  forges,
  behaviour,
  log,
  metrics,
}: Dependencies): RecoveryActivities {
  const { triggers, triggerLabel } = behaviour;

  /** The workflow answers for how it ends. */
  async function run(key: string, kind: string, counts: Counts, start: (id: string) => Promise<void>): Promise<void> {
    const workflowId = `recovered/${key}`;
    await start(workflowId);
    await pTimeout(temporal.workflow.getHandle(workflowId).result(), { milliseconds: 10_000 }).catch(() => undefined);
    metrics.recovered.inc({ kind });
    counts.recovered += 1;
  }

  /** A list that Linear refuses must not cost the app what the others hold. */
  function unlessRefused<Event>(what: string, counts: Counts, list: Promise<Event[]>): Promise<Event[] | undefined> {
    return list.catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      counts.failures += 1;
      log.warn(`Could not look for lost ${what}. ${error.message}`);
      return undefined;
    });
  }

  async function recoverUndelegations(recent: Recent, counts: Counts): Promise<void> {
    // Some apps may never read their inbox, so a refusal here does not hold the window open.
    const listed = (await unlessRefused('un-delegations', counts, recentUndelegations(recent))) ?? [];
    const unheard = await undelegationsNeverHeard(db, listed);
    await waitForWebhooks(unheard.map(({ at }) => Date.parse(at)));
    for (const event of await undelegationsNeverHeard(db, unheard))
      await run(`undelegation/${event.key}`, 'un-delegation', counts, (id) => startUndelegation(temporal, id, event));
  }

  /**
   * One after another, as they were written, so that an answer finds its ask and a stop its prompts.
   * False if it left any to a later sweep, because Temporal holds a delivery for that issue.
   */
  async function recoverPrompts(events: SessionEvent[], floor: Date, counts: Counts): Promise<boolean> {
    const unheard = await neverHeard(
      db,
      events.filter((event) => timeOf(event) >= floor.getTime()),
    );
    if (unheard.length === 0) return true;
    await waitForWebhooks(unheard.map(timeOf));
    const underWay = await issuesWithDeliveriesUnderWay(temporal);
    const missed = await neverHeard(db, unheard);
    const ready = missed.filter((event) => !underWay.has(sessionName(event))).sort((a, b) => timeOf(a) - timeOf(b));
    for (const event of ready)
      await run(event.prompt.key, event.prompt.role, counts, (id) => startSessionDelivery(db, temporal, id, event));
    return ready.length === missed.length;
  }

  async function recover(counts: Counts): Promise<void> {
    const window = await recoveryWindow(db);
    const app = await forges.linearAppUser();
    const recent = { ask: forges.askLinear, app, since: window.changedSince, tally: counts };
    const finished: boolean[] = [];
    async function recoverFrom(...lists: (SessionEvent[] | undefined)[]): Promise<void> {
      const events = lists.flatMap((list) => list ?? []);
      finished.push((await recoverPrompts(events, window.floor, counts)) && !lists.includes(undefined));
    }

    if (triggers.includes('sessions')) {
      // First, so that no agent starts on a delegation that has been taken back.
      await recoverUndelegations(recent, counts);
      await recoverFrom(await unlessRefused('sessions', counts, recentSessionEvents(recent)));
    }
    if (triggers.includes('comments')) {
      const labels = triggerLabel ? await unlessRefused('labels', counts, recentlyLabelled(recent, triggerLabel)) : [];
      await recoverFrom(await unlessRefused('mentions', counts, recentMentions(recent)), labels);
    }
    if (finished.every(Boolean)) await markSessionsChecked(db, window);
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
