import type { Client } from '@temporalio/client';
import { promptly } from '../platform/temporal/deadline.js';
import { wakeSignalName } from '../platform/temporal/signals.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { codeProvider } from '../providers/provider.js';

/** One workflow looks at all of a repository's pull requests, so that a merge costs a few requests and not one for each. */
export async function wakeLooks(temporal: Client, repositories: { id: string; name: string }[]): Promise<void> {
  for (const { id, name } of repositories) {
    const labels = { provider: codeProvider, artifact: name, stage: 'reading' } as const;
    const options = startOptions('forge', `mergeability/${id}`, `Whether the pull requests of ${name} merge`, labels);
    await promptly(temporal, () =>
      temporal.workflow.signalWithStart('mergeability', { ...options, args: [id], signal: wakeSignalName }),
    );
  }
}
