import { STATUS_CODES } from 'node:http';
import type { Response } from 'express';

/** Answers with an RFC 9457 problem document. */
export function sendProblem(response: Response, status: number, detail: string): void {
  response
    .status(status)
    .type('application/problem+json')
    .json({ type: 'about:blank', title: STATUS_CODES[status], status, detail });
}

/** The status that Express or its body parser gave to a fault in the request, if that is what `error` is. */
export function requestFaultStatus(error: unknown): number | undefined {
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 0;
  return status >= 400 && status < 500 ? status : undefined;
}
