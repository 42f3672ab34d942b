import pTimeout from 'p-timeout';
import { webhooksMissed } from '../domain/alerts.js';
import { messageOf, Refusal, Unavailable } from '../domain/failures.js';
import type { Tally } from '../domain/forge/reader.js';
import type { SessionEvent } from '../domain/session/event.js';
import { recentlyLabelled, recentMentions, recentSessionEvents } from '../linear/recent-prompts.js';
import { raiseAlert } from '../store/alerts.js';
import { addToSweep } from '../store/forge/sweeps.js';
import { markSessionsChecked, neverHeard, recoveryWindow } from '../store/session/recovery.js';
import { startSessionDelivery } from '../temporal/deliveries.js';
import type { Dependencies } from './dependencies.js';

export interface RecoveryActivities {
  /** Delivers the sessions, prompts and stops that no webhook brought. Safe to repeat: each goes as a webhook's would. */
  recoverSessions(sweepId: number): Promise<void>;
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

  /** One after another, as they were written, so that an answer finds its ask and a stop its prompts. */
  async function deliver(events: SessionEvent[], floor: Date): Promise<number> {
    const missed = await neverHeard(
      db,
      events.filter(({ prompt }) => Date.parse(prompt.writtenAt) >= floor.getTime()),
    );
    for (const event of missed.sort((a, b) => Date.parse(a.prompt.writtenAt) - Date.parse(b.prompt.writtenAt))) {
      const workflowId = `recovered/${event.prompt.key}`;
      await startSessionDelivery(db, temporal, workflowId, event);
      // Its own workflow answers for how it ends.
      await pTimeout(temporal.workflow.getHandle(workflowId).result(), { milliseconds: 10_000 }).catch(() => undefined);
      metrics.recovered.inc({ kind: event.prompt.role });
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
