import { createDeliveryActivities, type DeliveryActivities } from './delivery.js';
import type { Dependencies } from './dependencies.js';
import { createSessionActivities, type SessionActivities } from './session.js';
import { createTurnActivities, type TurnActivities } from './turn.js';

export type Activities = DeliveryActivities & SessionActivities & TurnActivities;

export function createActivities(dependencies: Dependencies): Activities {
  return {
    ...createDeliveryActivities(dependencies),
    ...createSessionActivities(dependencies),
    ...createTurnActivities(dependencies),
  };
}
