export { agentSession } from './agent-session.js';
export { sessionDelivery } from './session-delivery.js';
export { turn } from './turn.js';
