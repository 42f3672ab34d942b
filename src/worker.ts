import { setFlagsFromString } from 'node:v8';
import type { Duration } from '@temporalio/common';
import { Worker, type WorkerOptions } from '@temporalio/worker';
import { failureInterceptor } from './activities/failure-interceptor.js';
import { heartbeatInterceptor } from './activities/heartbeat-interceptor.js';
import { createActivities } from './activities/index.js';
import type { Config } from './platform/settings/config.js';
import type { Connections } from './wiring/connections.js';
import { messageOf } from './platform/failures.js';
import { packageFile } from './platform/package-file.js';
import type { Teardown } from './platform/teardown.js';
import { schedulePrune, scheduleReconcile } from './operations/schedules.js';
import { taskQueues } from './platform/temporal/start-options.js';

/** Few at a time, so that a burst from GitHub leaves the processor and the database to sessions. */
const forgeLimits = {
  maxConcurrentWorkflowTaskExecutions: 10,
  maxConcurrentLocalActivityExecutions: 8,
  maxConcurrentActivityTaskExecutions: 8,
} satisfies Partial<WorkerOptions>;

/** Runs workflows and activities. `ended` rejects if a worker dies by itself. */
export async function startWorker(
  config: Config,
  connections: Connections,
  teardown: Teardown,
): Promise<{ ended: Promise<unknown> }> {
  const { db, temporal, temporalConnection, forges, log, metrics } = connections;
  // Otherwise each workflow thread grows a young heap to suit the machine, and keeps it. This thread's is already sized.
  setFlagsFromString('--max-semi-space-size=1');
  if (config.linear.enabled) {
    // Mints the token now, so that the first thought does not wait for it and a wrong secret shows at once.
    forges.linear(10_000, async () => undefined).catch((error: unknown) => log.warn(messageOf(error)));
  }

  const shared = {
    connection: temporalConnection,
    namespace: temporal.options.namespace,
    workflowBundle: { codePath: packageFile('dist/workflow-bundle.js') },
    activities: createActivities({
      db,
      temporal,
      forges,
      behaviour: config.linear,
      publicUrl: config.publicUrl ?? '',
      log,
      metrics,
    }),
    interceptors: { activity: [failureInterceptor, heartbeatInterceptor] },
    // Each cached workflow costs about 0.3 MB, and ours are short enough to replay cheaply.
    maxCachedWorkflows: 100,
    // How long a workflow waits for the worker that had it cached, which may be dead.
    stickyQueueScheduleToStartTimeout: '1s',
    shutdownGraceTime: '10s',
    // The SDK reads this but does not advertise it. It runs on the wall clock, so its default of 5 s also passes in
    // a process that was only paused. Node then aborts, with "async hook stack has become corrupted".
    isolateExecutionTimeout: '10m',
  } satisfies Partial<WorkerOptions> & { isolateExecutionTimeout: Duration };

  const running: Promise<void>[] = [];
  for (const own of [{ taskQueue: taskQueues.sessions }, { taskQueue: taskQueues.forge, ...forgeLimits }]) {
    const worker = await Worker.create({ ...shared, ...own });
    const ended = worker.run();
    running.push(ended);
    teardown.add(async () => {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await ended;
    });
  }
  await Promise.all([scheduleReconcile(temporal, config.reconcileMinutes), schedulePrune(temporal, config.keepDays)]);
  return { ended: Promise.all(running) };
}
