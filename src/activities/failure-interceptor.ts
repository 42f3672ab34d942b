import { ApplicationFailure } from '@temporalio/activity';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { Refusal, Unavailable } from '../platform/failures.js';
import { isRejectedData } from '../platform/postgres/database.js';

/** Gives every activity the same three outcomes: retry, retry later, never. */
export const failureInterceptor: ActivityInterceptorsFactory = () => ({
  inbound: {
    async execute(input, next) {
      try {
        return await next(input);
      } catch (error) {
        if (error instanceof Refusal || isRejectedData(error))
          throw ApplicationFailure.nonRetryable(
            error.message,
            'Refusal',
            error instanceof Refusal ? error.kind : 'invalid',
          );
        if (!(error instanceof Unavailable)) throw error;
        throw ApplicationFailure.create({
          message: error.message,
          type: 'Unavailable',
          nextRetryDelay: error.retryAfterMs,
        });
      }
    },
  },
});
