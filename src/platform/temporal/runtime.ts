import { DefaultLogger, makeTelemetryFilterString, Runtime } from '@temporalio/worker';
import type { Logger } from 'pino';

/** Once a process, before any connection. The SDK's warnings join our log, and signals are left to us. */
export function installTemporalRuntime(log: Logger): void {
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('WARN', ({ level, message, meta: { error, ...meta } = {} }) => {
      log[level === 'ERROR' ? 'error' : 'warn']({ ...meta, taskToken: undefined, err: error }, message);
    }),
    telemetryOptions: { logging: { filter: makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' }), forward: {} } },
  });
}
