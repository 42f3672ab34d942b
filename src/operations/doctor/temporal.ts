import { Client, ScheduleNotFoundError } from '@temporalio/client';
import { tsToDate } from '@temporalio/common';
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';
import type { Config } from '../../platform/settings/config.js';
import { temporalSettings } from '../../platform/temporal/connect.js';
import { retentionSeconds } from '../../platform/temporal/namespace.js';
import { searchAttributes } from '../../platform/temporal/search-attributes.js';
import { taskQueues } from '../../platform/temporal/start-options.js';
import { pruneScheduleId, reconcileScheduleId } from '../schedules.js';
import { examine, failure, type Finding, ok, span } from './finding.js';
import { judgePriorities } from './priorities.js';

/** A worker polls at least once a minute. Temporal goes on listing one that has died for five. */
const pollWithinMs = 90_000;
const activityQueue = 2;

export async function* examineTemporal(config: Config, localAddress: string | undefined): AsyncGenerator<Finding> {
  if (!config.temporalAddress && !localAddress) {
    yield {
      check: 'Temporal',
      ...failure('None is running from the data directory.', 'Run `doorsill start`, or set TEMPORAL_ADDRESS.'),
    };
    return;
  }
  const { namespace = 'default', connectionOptions } = temporalSettings(
    config.temporalAddress ? config : { ...config, temporalAddress: localAddress, environment: {} },
  );
  // The same kind of connection as the server's, so that TLS and keys behave alike.
  Runtime.install({
    logger: new DefaultLogger('ERROR', () => undefined),
    telemetryOptions: { logging: { forward: {} } },
  });
  let connection: NativeConnection | undefined;
  const fix = config.temporalAddress
    ? 'Start it, or correct TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and the TLS settings.'
    : 'Run `doorsill start`.';
  try {
    const reached = await examine('Temporal', fix, async () => {
      connection = await NativeConnection.connect(connectionOptions);
      await connection.workflowService.describeNamespace({ namespace });
      return ok(`${connectionOptions.address} serves the namespace ${namespace}.`);
    });
    yield reached;
    if (reached.status === 'ok') yield* examineNamespace(new Client({ connection, namespace }));
  } finally {
    await connection?.close();
  }
}

async function* examineNamespace(temporal: Client): AsyncGenerator<Finding> {
  const { namespace } = temporal.options;
  const checkAccess = "Give Doorsill's credentials write access to the namespace.";

  yield examine('Retention', checkAccess, async () => {
    const { config } = await temporal.workflowService.describeNamespace({ namespace });
    const seconds = Number(config?.workflowExecutionRetentionTtl?.seconds ?? 0);
    if (seconds >= retentionSeconds) return ok(`${span(seconds)}.`);
    return failure(
      `It is ${span(seconds)}, so Temporal forgets a delivery that can still come again.`,
      `Run \`temporal operator namespace update --namespace ${namespace} --retention 720h\`, or set it in Temporal Cloud.`,
    );
  });

  // By a query, since a managed cluster can forbid listing them.
  const names = Object.values(searchAttributes).map(({ name }) => name);
  const addThem = `Add the Keyword attributes ${names.join(', ')}, with \`temporal operator search-attribute create\` or in Temporal Cloud.`;
  yield examine('Search attributes', addThem, async () => {
    await temporal.workflow.count(names.map((name) => `${name} = 'none'`).join(' AND '));
    return ok('All are there.');
  });

  yield examine('Workers', checkAccess, async () => {
    const counts = await Promise.all(Object.values(taskQueues).map((queue) => countWorkers(temporal, queue)));
    const idle = Object.values(taskQueues).filter((_queue, index) => counts[index] === 0);
    if (idle.length === 0) return ok(`${Math.min(...counts)} polling.`);
    return failure(`None is polling ${idle.join(' or ')}.`, 'Run `doorsill worker`, with these Temporal settings.');
  });

  yield examine('Priorities', checkAccess, async () =>
    judgePriorities((await temporal.workflowService.getSystemInfo({})).serverVersion),
  );

  for (const [check, id] of [
    ['Reconcile schedule', reconcileScheduleId],
    ['Prune schedule', pruneScheduleId],
  ] as const) {
    yield examine(check, checkAccess, async () => {
      const schedule = await temporal.schedule
        .getHandle(id)
        .describe()
        .catch((error: unknown) => {
          if (!(error instanceof ScheduleNotFoundError)) throw error;
        });
      if (!schedule) return failure(`${id} does not exist.`, 'Start or restart a worker, which creates it.');
      if (schedule.state.paused) return failure(`${id} is paused.`, `Unpause it in the Temporal UI, under Schedules.`);
      return ok(`It runs next at ${schedule.info.nextActionTimes[0]?.toISOString()}.`);
    });
  }
}

async function countWorkers({ workflowService, options }: Client, name: string): Promise<number> {
  const { pollers } = await workflowService.describeTaskQueue({
    namespace: options.namespace,
    taskQueue: { name },
    taskQueueType: activityQueue,
  });
  return pollers.filter(
    ({ lastAccessTime }) => lastAccessTime && Date.now() - tsToDate(lastAccessTime).getTime() < pollWithinMs,
  ).length;
}
