import { setFlagsFromString } from 'node:v8';
import type { WorkerOptions } from '@temporalio/worker';
import { failureInterceptor } from './activities/failure-interceptor.js';
import { heartbeatInterceptor } from './activities/heartbeat-interceptor.js';
import { createActivities } from './activities/index.js';
import { outageInterceptor } from './activities/outage-interceptor.js';
import { stepInterceptor } from './activities/step-interceptor.js';
import { schedulePrune, scheduleReconcile } from './operations/schedules.js';
import { messageOf } from './platform/failures.js';
import { packageFile } from './platform/package-file.js';
import type { Config } from './platform/settings/config.js';
import type { Teardown } from './platform/teardown.js';
import { taskQueues } from './platform/temporal/start-options.js';
import { UntimedWorker } from './platform/temporal/untimed-worker.js';
import type { Connections } from './wiring/connections.js';

/**
 * A task's timeout runs while it shares the processor with the others. With the SDK's 40 slots, all of them time out on
 * a busy machine, and are done again without end. With few, the backlog waits in Temporal, where no timeout runs.
 * Each poll holds a slot, and those that are left serve eager starts.
 */
const queues = [
  {
    taskQueue: taskQueues.sessions,
    maxConcurrentWorkflowTaskExecutions: 12,
    // When Temporal is slow, a queue's share of it is its share of the polls for new workflows: three here, to one.
    maxConcurrentWorkflowTaskPolls: 6,
    nonStickyToStickyPollRatio: 0.5,
  },
  // Few at a time, so that a burst of webhooks leaves the processor and the database to sessions.
  {
    taskQueue: taskQueues.forge,
    maxConcurrentWorkflowTaskExecutions: 6,
    maxConcurrentWorkflowTaskPolls: 3,
    maxConcurrentLocalActivityExecutions: 8,
    maxConcurrentActivityTaskExecutions: 8,
  },
] satisfies Partial<WorkerOptions>[];

/** Runs workflows and activities. `ended` rejects if a worker dies by itself. */
export async function startWorker(
  config: Config,
  connections: Connections,
  teardown: Teardown,
): Promise<{ ended: Promise<unknown> }> {
  const { db, temporal, temporalConnection, forges, origins, log, metrics } = connections;
  // Otherwise each workflow thread grows a young heap to suit the machine, and keeps it. This thread's is already sized.
  setFlagsFromString('--max-semi-space-size=1');
  connections.warmUp().catch((error: unknown) => log.warn(messageOf(error)));
  const shared = {
    connection: temporalConnection,
    namespace: temporal.options.namespace,
    workflowBundle: { codePath: packageFile('dist/workflow-bundle.js') },
    activities: createActivities({
      db,
      temporal,
      forges,
      origins,
      retrySeconds: config.retrySeconds,
      epics: config.epics,
      noticeSeconds: config.noticeSeconds,
      reconcileMinutes: config.reconcileMinutes,
      publicUrl: config.publicUrl ?? '',
      appUrl: config.appUrl,
      log,
      metrics,
    }),
    interceptors: {
      activity: [failureInterceptor, heartbeatInterceptor, outageInterceptor(temporal), stepInterceptor(connections)],
    },
    // Each cached workflow costs about 0.3 MB, and ours are short enough to replay cheaply.
    maxCachedWorkflows: 100,
    // How long a workflow waits for the worker that had it cached, which may be dead.
    stickyQueueScheduleToStartTimeout: '1s',
    shutdownGraceTime: '10s',
  } satisfies Partial<WorkerOptions>;

  const running: Promise<void>[] = [];
  for (const own of queues) {
    const worker = await UntimedWorker.create({ ...shared, ...own });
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
