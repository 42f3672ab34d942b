import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { recordStep } from '../operations/delivery-steps.js';
import { deliveryTypes } from '../operations/runs.js';
import { isWorthTelling } from '../operations/timeline.js';
import { messageOf } from '../platform/failures.js';
import type { Dependencies } from './dependencies.js';

const made = z
  .object({ messageId: z.string().nullable().default(null), notificationIds: z.array(z.string()).default([]) })
  .catch({ messageId: null, notificationIds: [] });

/** Records each step of a delivery for its timeline. No step fails, or waits long, because Postgres cannot take that. */
export function stepInterceptor({ db, log }: Pick<Dependencies, 'db' | 'log'>): ActivityInterceptorsFactory {
  return ({ info: { workflowType = '', workflowExecution, activityType: activity } }) => ({
    inbound: {
      async execute(input, next) {
        if (!workflowExecution || !deliveryTypes.includes(workflowType)) return next(input);
        const { workflowId: deliveryId, runId } = workflowExecution;
        const at = new Date().toISOString();
        const record = (failure: string | null, result?: unknown): Promise<void> =>
          pTimeout(recordStep(db, deliveryId, { runId, activity, at, failure, ...made.parse(result) }), {
            milliseconds: 400,
          }).catch((error: unknown) => log.debug({ deliveryId }, `A step was not recorded. ${messageOf(error)}`));

        const result = await next(input).catch(async (error: unknown) => {
          await record(messageOf(error));
          throw error;
        });
        if (isWorthTelling(activity, result)) await record(null, result);
        return result;
      },
    },
  });
}
