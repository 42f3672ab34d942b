import { Worker } from '@temporalio/worker';
import { failureInterceptor } from './activities/failure-interceptor.js';
import { createActivities } from './activities/index.js';
import type { Config } from './config.js';
import type { Connections } from './connections.js';
import { messageOf } from './domain/failures.js';
import { createLinearCaller } from './linear/client.js';
import { packageFile } from './package-file.js';
import { openSecret } from './secrets.js';
import type { Teardown } from './teardown.js';
import { taskQueues } from './temporal/start-options.js';

/** Runs workflows and activities. `ended` rejects if the worker dies by itself. */
export async function startWorker(
  config: Config,
  connections: Connections,
  teardown: Teardown,
): Promise<{ ended: Promise<void> }> {
  const { db, temporal, temporalConnection, log, metrics } = connections;
  const clientSecret = openSecret(config.linear.clientSecret, (message) => log.warn(message));
  const linear = createLinearCaller({ ...config.linear, clientSecret });
  if (config.linear.enabled) {
    // Mints the token now, so that the first thought does not wait for it and a wrong secret shows at once.
    linear(10_000, async () => undefined).catch((error: unknown) => log.warn(messageOf(error)));
  }

  const worker = await Worker.create({
    connection: temporalConnection,
    namespace: temporal.options.namespace,
    taskQueue: taskQueues.sessions,
    workflowBundle: { codePath: packageFile('dist/workflow-bundle.js') },
    activities: createActivities({ db, temporal, linear, publicUrl: config.publicUrl ?? '', log, metrics }),
    interceptors: { activity: [failureInterceptor] },
    // Each cached workflow costs about 0.3 MB, and ours are short enough to replay cheaply.
    maxCachedWorkflows: 200,
    // How long a workflow waits for the worker that had it cached, which may be dead.
    stickyQueueScheduleToStartTimeout: '1s',
    shutdownGraceTime: '10s',
  });
  const ended = worker.run();
  teardown.add(async () => {
    if (worker.getState() === 'RUNNING') worker.shutdown();
    await ended;
  });
  return { ended };
}
