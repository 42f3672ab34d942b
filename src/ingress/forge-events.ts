import type { Client } from '@temporalio/client';
import pLimit from 'p-limit';
import { areRenames } from '../conversations/issues.js';
import { limitEach } from '../platform/limit-each.js';
import { checkIn } from '../platform/postgres/claim-checks.js';
import type { Database } from '../platform/postgres/database.js';
import { within } from '../platform/temporal/deadline.js';
import type { ForgeEvent } from '../providers/forge-event.js';
import type { Drop } from '../providers/webhook.js';
import { areWatched } from '../subscriptions/cursors.js';
import { askTogether } from './ask-together.js';
import { forgeEventDelivery, partyOf } from './delivery.js';
import { pacer } from './pace.js';
import { startDelivery } from './start-delivery.js';

/** Resolves, within `deadlineMs`, once Temporal holds the event, or with the reason why it need not. */
export type HoldForgeEvent = (deliveryId: string, event: ForgeEvent, deadlineMs: number) => Promise<Drop | undefined>;

/** More at once, and a burst keeps Temporal from taking a session in time. */
const concurrentStarts = 8;

/** One pull request or commit leaves most of those to the others, and some of the endpoint's room too. */
const eachParty = { concurrentStarts: 2, inside: 900 };

/** A topic shows its issue's title, whether or not an agent subscribes to that. */
async function areOfUse(db: Database, events: readonly ForgeEvent[]): Promise<boolean[]> {
  const watched = await areWatched(db, events);
  const renames = watched.every(Boolean) ? [] : await areRenames(db, events);
  return watched.map((isWatched, index) => isWatched || renames[index] === true);
}

/** Each endpoint has a holder of its own, so that neither waits behind the other. */
export function forgeEventHolder(db: Database, temporal: Client): HoldForgeEvent {
  const limit = pLimit(concurrentStarts);
  const limitParty = limitEach(eachParty.concurrentStarts);
  const delayFor = pacer();
  // When unsure, start the workflow.
  const isOfUse = askTogether((events: readonly ForgeEvent[]) => areOfUse(db, events), true);

  return async (deliveryId, event, deadlineMs) => {
    const deadline = performance.now() + deadlineMs;
    if (!(await isOfUse(event))) return { drop: 'unwatched', detail: `Nobody subscribes to ${event.subject}.` };
    const party = partyOf(event);
    if (limitParty.count(party) >= eachParty.inside)
      throw new Error(`${eachParty.inside} webhooks about ${party} are waiting already.`);
    async function start(): Promise<void> {
      // Its sender has had a 503 by now, and the line behind it must not grow without end.
      if (performance.now() > deadline) throw new Error('It waited too long behind other webhooks.');
      const delivery = forgeEventDelivery(event, await checkIn(db, event));
      const delayMs = delayFor(party, performance.now());
      await startDelivery(temporal, deliveryId, delayMs > 0 ? { ...delivery, queue: 'floods' } : delivery, delayMs);
    }
    await within(temporal, Math.max(1, Math.round(deadline - performance.now())), () =>
      limitParty(party, () => limit(start)),
    );
    return undefined;
  };
}
