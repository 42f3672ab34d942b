export { accessChange } from './access-change.js';
export { agentSession } from './agent-session.js';
export { forgeDelivery } from './forge-delivery.js';
export { forgeWrite } from './forge-write.js';
export { reconcile } from './reconcile.js';
export { commentDelivery, sessionDelivery } from './session-delivery.js';
export { subscription } from './subscription.js';
export { turn } from './turn.js';
export { undelegation } from './undelegation.js';
