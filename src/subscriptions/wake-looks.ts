import type { Client } from '@temporalio/client';
import { startOptions } from '../platform/temporal/start-options.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';
import { codeProvider } from '../providers/provider.js';

/** One workflow looks at all of a repository's pull requests, so that a merge costs a few requests and not one for each. */
export async function wakeLooks(temporal: Client, repositories: { id: string; name: string }[]): Promise<void> {
  for (const { id, name } of repositories) {
    const labels = { provider: codeProvider, artifact: name, stage: 'reading' } as const;
    const options = startOptions('forge', `mergeability/${id}`, `Whether the pull requests of ${name} merge`, labels);
    await wakeWorkflow(temporal, 'mergeability', options, id);
  }
}
