import type { Client } from '@temporalio/client';
import type { SessionLabel } from '../store/session/sessions.js';
import { agentSession, agentSessionId } from '../workflows/agent-session.js';
import { wakeSignal } from '../workflows/wake.js';
import { promptly } from '../platform/temporal/deadline.js';
import { startOptions } from '../platform/temporal/start-options.js';

export async function wakeSession(temporal: Client, { id: sessionId, name, agent }: SessionLabel): Promise<void> {
  const labels = { provider: 'linear', artifact: name, agent, stage: 'sending' } as const;
  const options = startOptions('sessions', agentSessionId(sessionId), `Status to Linear for ${name}`, labels);
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart(agentSession, { ...options, args: [sessionId], signal: wakeSignal }),
  );
}
