import type { ActivityInterceptorsFactory } from '@temporalio/worker';

/** A long activity beats while its process lives, so that a dead worker's is retried in seconds. */
export const heartbeatInterceptor: ActivityInterceptorsFactory = (context) => ({
  inbound: {
    async execute(input, next) {
      const { heartbeatTimeoutMs } = context.info;
      const beating = heartbeatTimeoutMs ? setInterval(() => context.heartbeat(), heartbeatTimeoutMs / 5) : undefined;
      return next(input).finally(() => clearInterval(beating));
    },
  },
});
