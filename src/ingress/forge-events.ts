import type { Client } from '@temporalio/client';
import pLimit from 'p-limit';
import pTimeout from 'p-timeout';
import type { ForgeEvent } from '../domain/forge/event.js';
import type { Drop } from '../domain/webhooks.js';
import type { Database } from '../store/database.js';
import { isWatched } from '../store/forge/cursors.js';
import { within } from '../temporal/deadline.js';
import { startForgeDelivery } from '../temporal/deliveries.js';

/** Resolves, within `deadlineMs`, once Temporal holds the event, or with the reason why it need not. */
export type HoldForgeEvent = (deliveryId: string, event: ForgeEvent, deadlineMs: number) => Promise<Drop | undefined>;

/** More at once, and a burst keeps Temporal from taking a Linear session in time. */
const concurrentStarts = 8;

/** Each door has a holder of its own, so that neither waits behind the other. */
export function forgeEventHolder(db: Database, temporal: Client): HoldForgeEvent {
  const limit = pLimit(concurrentStarts);

  return (deliveryId, event, deadlineMs) => {
    const deadline = performance.now() + deadlineMs;
    return within(temporal, deadlineMs, async () => {
      // When unsure, start the workflow.
      const watched = await pTimeout(isWatched(db, event), { milliseconds: 1000 }).catch(() => true);
      if (!watched) return { drop: 'unwatched', detail: `Nobody subscribes to ${event.subject}.` };
      await limit(async () => {
        // Its sender has had a 503 by now, and the line behind it must not grow without end.
        if (performance.now() > deadline) throw new Error('It waited too long behind other webhooks.');
        await startForgeDelivery(db, temporal, deliveryId, event);
      });
      return undefined;
    });
  };
}
