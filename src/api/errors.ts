import type { ErrorRequestHandler, Request, RequestHandler } from 'express';
import type { Logger } from 'pino';
import { messageOf, OverBudget, Refusal, type RefusalKind, Unavailable } from '../platform/failures.js';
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
    const { status, detail } = describeFailure(error, request, log);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    if (error instanceof OverBudget) response.set('Retry-After', String(Math.ceil((error.retryAfterMs ?? 0) / 1000)));
    sendProblem(response, status, detail);
  };
}

/** What the caller is told. A failure that is not the caller's fault is logged. */
export function describeFailure(error: unknown, request: Request, log: Logger): { status: number; detail: string } {
  if (error instanceof Refusal) return { status: statuses[error.kind], detail: error.message };

  if (error instanceof OverBudget) return { status: 429, detail: error.message };
  const status = error instanceof Unavailable ? undefined : requestFaultStatus(error);
  if (status === 413) return { status, detail: `body: It is over the limit of ${limitOf(error)}.` };
  if (status) return { status, detail: `The request could not be read: ${messageOf(error)}` };

  log.error({ err: error, method: request.method, path: request.path }, 'Request failed');
  if (error instanceof Unavailable) return { status: 503, detail: error.message };
  if (isOutage(error)) return { status: 503, detail: 'Doorsill cannot reach Postgres. Try again shortly.' };
  return { status: 500, detail: "Doorsill could not finish this request. The server's log has the cause." };
}

/** The body parser's error carries the limit of its route, in bytes. */
function limitOf(error: unknown): string {
  const { limit = 5 * 2 ** 20 } = error as { limit?: number };
  return limit < 2 ** 20 ? `${limit / 1024} KiB` : `${limit / 2 ** 20} MiB`;
}
