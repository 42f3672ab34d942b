import { advanceSubscription, readAcksOfTurn } from '../subscriptions/acknowledgements.js';
import type { Awaited } from '../subscriptions/notification.js';
import { sendAck } from '../subscriptions/wake-subscriptions.js';
import type { Dependencies } from './dependencies.js';

export interface SubscriptionActivities {
  /** Signals an ack for each notification of a completed turn. Safe to repeat: a second ack moves nothing. */
  sendAcks(turnId: string): Promise<void>;
  /** Safe to repeat: it only ever moves up to the first notification that is not acknowledged. */
  advanceSubscription(id: string): Promise<Awaited | null>;
}

export function createSubscriptionActivities({ db, temporal }: Dependencies): SubscriptionActivities {
  return {
    async sendAcks(turnId) {
      const { acks, labels } = await readAcksOfTurn(db, turnId);
      for (const label of labels) {
        for (const ack of acks) if (ack.subscriptionId === label.id) await sendAck(temporal, label, ack);
      }
    },

    advanceSubscription: (id) => advanceSubscription(db, id),
  };
}
