import { activityInfo } from '@temporalio/activity';
import { advanceSubscription, readAcksOfTurn } from '../subscriptions/acknowledgements.js';
import type { Awaited } from '../subscriptions/notification.js';
import { sendAck } from '../subscriptions/wake-subscriptions.js';
import type { Dependencies } from './dependencies.js';

export interface SubscriptionActivities {
  /** Signals the acks of a completed turn, and on a retry only the last. Safe to repeat: a second ack moves nothing. */
  sendAcks(turnId: string): Promise<void>;
  /** Safe to repeat: it only ever moves up to the first notification that is not acknowledged. */
  advanceSubscription(id: string): Promise<Awaited | null>;
}

export function createSubscriptionActivities({ db, temporal }: Dependencies): SubscriptionActivities {
  return {
    async sendAcks(turnId) {
      const { acks, labels } = await readAcksOfTurn(db, turnId);
      for (const label of labels) {
        const own = acks.filter(({ subscriptionId }) => subscriptionId === label.id);
        // The rows say the rest. If each retry sent all, a slow Temporal would get thousands and be slower still.
        for (const ack of activityInfo().isLocal ? own : own.slice(-1)) await sendAck(temporal, label, ack);
      }
    },

    advanceSubscription: (id) => advanceSubscription(db, id),
  };
}
