import { WorkflowNotFoundError } from '@temporalio/client';
import pLimit from 'p-limit';
import pTimeout, { TimeoutError } from 'p-timeout';
import { findRun } from '../operations/runs.js';
import { messageOf } from '../platform/failures.js';
import { wakeSignalName } from '../platform/temporal/signals.js';
import { Outage } from '../providers/outage.js';
import type { Provider } from '../providers/provider.js';
import type { Dependencies } from './dependencies.js';
import { timeBudgetMs } from './time-budget.js';

export interface OutageActivities {
  /** A refusal or a rate limit is an answer too. It only reads. */
  isAnswering(provider: Provider): Promise<boolean>;
  /** Returns those that were in mid-attempt. Safe to repeat: such a one is left alone, and a wake-up carries nothing. */
  endBackOffs(workflowIds: string[]): Promise<string[]>;
}

/** Temporal's state for an activity that waits for its next attempt. */
const scheduled = 1;

export function createOutageActivities({ temporal, forges, log }: Dependencies): OutageActivities {
  /** Returns whether an attempt is under way, which a reset would throw away. */
  async function endBackOff(workflowId: string): Promise<boolean> {
    const run = await findRun(temporal, workflowId);
    if (run?.status.name !== 'RUNNING') return false;
    const pending = run.raw.pendingActivities ?? [];
    // An epic backs off on a timer of its own.
    if (pending.length === 0) await temporal.workflow.getHandle(workflowId).signal(wakeSignalName);
    for (const { activityId: id, state, attempt, lastFailure } of pending) {
      // A wait that the provider has asked for stands.
      if (state !== scheduled || attempt === 1 || lastFailure?.applicationFailureInfo?.nextRetryDelay) continue;
      const execution = { workflowId, runId: run.runId };
      await temporal.workflowService.resetActivity({ namespace: temporal.options.namespace, execution, id });
    }
    return pending.some(({ state }) => state !== scheduled);
  }

  return {
    isAnswering: (provider) =>
      pTimeout(Promise.resolve(forges.open[provider]?.ping()), { milliseconds: timeBudgetMs() }).then(
        () => true,
        (error: unknown) => !(error instanceof Outage || error instanceof TimeoutError),
      ),

    async endBackOffs(workflowIds) {
      const underWay = await pLimit(8).map(workflowIds, (workflowId) =>
        endBackOff(workflowId).catch((error: unknown) => {
          if (!(error instanceof WorkflowNotFoundError))
            log.warn({ workflowId }, `It was not woken, and goes on after its back-off. ${messageOf(error)}`);
        }),
      );
      log.info({ workflows: workflowIds.length }, 'Woke what waited for a provider');
      return workflowIds.filter((_id, index) => underWay[index]);
    },
  };
}
