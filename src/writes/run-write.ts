import { type Client, WorkflowFailedError } from '@temporalio/client';
import { ApplicationFailure } from '@temporalio/common';
import { messageOf, Refusal, type RefusalKind, Unavailable } from '../platform/failures.js';
import { promptly } from '../platform/temporal/deadline.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import type { FinishedWrite, Write } from '../providers/writer.js';

/**
 * Starts the write's workflow, or joins the one that runs, and waits for it until `signal` aborts.
 * One that has ended runs again, and finds its result in the write's row.
 */
export async function runWrite(
  temporal: Client,
  { id, agent, request }: Write,
  requestId: string,
  signal: AbortSignal,
): Promise<FinishedWrite | undefined> {
  const { provider, repo, make } = request;
  const summary = `New ${make.replace('_', ' ')} in ${repo}, by @${agent}`;
  const labels = { provider, artifact: repo, agent, stage: 'sending' } as const;
  const options = laneOptions('forge', `write/${agent}/${requestId}`, summary, labels, `@${agent}`);
  const handle = await promptly(temporal, () =>
    temporal.workflow.start<(writeId: string) => Promise<FinishedWrite>>('forgeWrite', {
      ...options,
      args: [id],
      workflowIdConflictPolicy: 'USE_EXISTING',
      requestEagerStart: true,
    }),
  ).catch((error: unknown) => {
    throw new Unavailable(
      `Temporal did not take the write. Repeat the call with requestId "${requestId}". ${messageOf(error)}`,
    );
  });

  return temporal
    .withAbortSignal(signal, () => handle.result())
    .catch((error: unknown) => {
      if (!(error instanceof WorkflowFailedError)) return undefined;
      const cause = error.cause?.cause;
      const isRefusal = cause instanceof ApplicationFailure && cause.type === 'Refusal';
      throw isRefusal
        ? new Refusal((cause.details?.[0] as RefusalKind | undefined) ?? 'invalid', cause.message)
        : error;
    });
}
