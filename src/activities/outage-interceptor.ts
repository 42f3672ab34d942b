import { activityInfo } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { within } from '../platform/temporal/deadline.js';
import { gotThroughSignalName, stalledSignalName } from '../platform/temporal/signals.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { Outage } from '../providers/outage.js';
import { type Provider, providerIds, providers } from '../providers/provider.js';

/** Before this many failures, a back-off is shorter than a wake-up would be. */
export const failuresToStall = 3;

/** Tells each provider's `outage` workflow which activities back off from it, and when one of them gets through. */
export function outageInterceptor(temporal: Client): ActivityInterceptorsFactory {
  return ({ info: { attempt, workflowExecution } }) => ({
    inbound: {
      async execute(input, next) {
        if (attempt < failuresToStall) return next(input);
        const result = await next(input).catch(async (error: unknown) => {
          if (error instanceof Outage) await reportStall(temporal, error.provider);
          throw error;
        });
        for (const provider of attempt > failuresToStall ? providerIds : []) {
          const outage = temporal.workflow.getHandle(`outage/${provider}`);
          void atBest(temporal, () => outage.signal(gotThroughSignalName, workflowExecution?.workflowId));
        }
        return result;
      },
    },
  });
}

/** Has the running activity's workflow woken when the provider is back. */
export function reportStall(temporal: Client, provider: Provider): Promise<unknown> {
  const summary = `Wakes what waits for ${providers[provider].name}`;
  return atBest(temporal, () =>
    temporal.workflow.signalWithStart('outage', {
      ...laneOptions('timers', `outage/${provider}`, summary, { provider, stage: 'waiting' }),
      args: [provider],
      signal: stalledSignalName,
      signalArgs: [activityInfo().workflowExecution?.workflowId],
    }),
  );
}

/** A signal that is lost costs only the rest of a back-off. */
function atBest(temporal: Client, signal: () => Promise<unknown>): Promise<unknown> {
  return within(temporal, 2000, signal).catch(() => undefined);
}
