import type { ErrorRequestHandler, RequestHandler } from 'express';
import type { Logger } from 'pino';
import { messageOf, Refusal, type RefusalKind, Unavailable } from '../platform/failures.js';
import { requestFaultStatus, sendProblem } from '../platform/http/problem.js';
import { isOutage } from '../platform/postgres/database.js';

const statuses: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
};

export const noSuchRoute: RequestHandler = (request, response) => {
  sendProblem(response, 404, `Doorsill has no route ${request.method} ${request.path}.`);
};

export function errorHandler(log: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    if (error instanceof Refusal) {
      if (error.kind === 'unauthenticated') response.set('WWW-Authenticate', 'Bearer');
      return sendProblem(response, statuses[error.kind], error.message);
    }
    const status = requestFaultStatus(error);
    if (status === 413) return sendProblem(response, 413, `body: It is over the limit of ${limitOf(error)}.`);
    if (status) return sendProblem(response, status, `The request could not be read: ${messageOf(error)}`);

    log.error({ err: error, method: request.method, path: request.path }, 'Request failed');
    if (error instanceof Unavailable) return sendProblem(response, 503, error.message);
    if (isOutage(error)) return sendProblem(response, 503, 'Doorsill cannot reach Postgres. Try again shortly.');
    sendProblem(response, 500, "Doorsill could not finish this request. The server's log has the cause.");
  };
}

/** The body parser's error carries the limit of its route, in bytes. */
function limitOf(error: unknown): string {
  const { limit = 5 * 2 ** 20 } = error as { limit?: number };
  return limit < 2 ** 20 ? `${limit / 1024} KiB` : `${limit / 2 ** 20} MiB`;
}
