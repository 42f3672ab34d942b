export { accessChange } from './access-change.js';
export { agentSession } from './agent-session.js';
export { blockers, epic, issueChange } from './epic.js';
export { fileTransfer } from './file-transfer.js';
export { forgeDelivery } from './forge-delivery.js';
export { forgeWrite } from './forge-write.js';
export { job } from './job.js';
export { mergeability } from './mergeability.js';
export { notice, notices } from './notices.js';
export { outage } from './outage.js';
export { prune } from './prune.js';
export { reconcile } from './reconcile.js';
export { commentDelivery, issueDelegation, ownSessionDelivery, sessionDelivery } from './session-delivery.js';
export { subscription } from './subscription.js';
export { threadDelivery } from './thread-delivery.js';
export { turn } from './turn.js';
export { undelegation } from './undelegation.js';

export { waits } from './waits.js';
