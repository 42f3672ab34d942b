import type { Response } from 'express';
import { FaultQueue } from '../fault-queue.js';
import type { Answer, Call } from './call.js';
import { invalidArgument, invalidDocument, rateLimited } from './errors.js';
import { oauthError } from './token-endpoint.js';
import type { Upload } from './uploads.js';

export interface LinearFault {
  /**
   * - `unavailable`: 503 with an HTML body.
   * - `hang`: no answer until `heal`, which closes the connection.
   * - `rate-limit`: HTTP 400 `RATELIMITED`.
   * - `refuse`: `invalid input` with HTTP 200, or an OAuth error from the token endpoint.
   * - `unknown-field`: HTTP 400 `GRAPHQL_VALIDATION_FAILED`, as when a field has left the schema.
   * - `unsuccessful`: `success: false`. Only mutations can say that, so other requests pass.
   * - `fail-after-write`: applied, then 500.
   * - `cut`: applied, and the connection closes halfway through the body.
   */
  kind:
    'unavailable' | 'hang' | 'rate-limit' | 'refuse' | 'unknown-field' | 'unsuccessful' | 'fail-after-write' | 'cut';
  /** `token`, a root field, or `download` or `upload`, which only hang, are cut or are unavailable. Every request when absent. */
  operation?: string;
  /** Until `heal` when absent. */
  times?: number;
  /** How far ahead a rate limit's reset headers point. One second when absent. */
  resetInMs?: number;
}

export interface LoggedRequest {
  /** `token`, the first root field, or `unknown` if the request has none. */
  operation: string;
  /** 0 if it hung. */
  status: number;
}

/** Logs each call and answers it, well or as a fault dictates. */
export class Responder {
  readonly requests: LoggedRequest[] = [];
  readonly #faults = new FaultQueue<LinearFault>();
  readonly #hung = new Set<Response>();

  fail(fault: LinearFault): void {
    this.#faults.add(fault);
  }

  heal(): void {
    this.#faults.clear();
    for (const response of this.#hung) response.destroy();
    this.#hung.clear();
  }

  /** `apply` gives a file, or a status with no body. */
  respondWithFile(operation: 'download' | 'upload', response: Response, apply: () => Upload | number): void {
    const logged = { operation, status: 0 };
    this.requests.push(logged);
    const fault = this.#faults.take((candidate) => (candidate.operation ?? operation) === operation);
    if (fault?.kind === 'hang') return void this.#hung.add(response);
    const file = fault && fault.kind !== 'cut' ? 503 : apply();
    if (typeof file === 'number') response.status(file).end();
    else {
      response.writeHead(200, { 'Content-Type': file.contentType, 'Content-Length': file.bytes.length });
      if (fault) response.write(file.bytes.subarray(0, file.bytes.length / 2), () => response.destroy());
      else response.end(file.bytes);
    }
    logged.status = response.statusCode;
  }

  respond(call: Call, response: Response): void {
    const logged = { operation: call.operations[0] ?? 'unknown', status: 0 };
    this.requests.push(logged);
    const fault = this.#faults.take((candidate) => applies(candidate, call));
    if (fault?.kind === 'hang') {
      this.#hung.add(response);
      return;
    }

    if (fault?.kind === 'unavailable') {
      response.status(503).send('<html><body><h1>503 Service Unavailable</h1></body></html>');
    } else {
      const { status, headers = {}, body } = answer(call, fault);
      const bytes = Buffer.from(JSON.stringify(body));
      response.writeHead(status, {
        ...call.headers?.(),
        ...headers,
        'Content-Type': 'application/json',
        'Content-Length': bytes.length,
      });
      if (fault?.kind === 'cut') response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
      else response.end(bytes);
    }
    logged.status = response.statusCode;
  }
}

function applies({ kind, operation }: LinearFault, call: Call): boolean {
  if (kind === 'unsuccessful' && call.kind !== 'mutation') return false;
  return operation === undefined || call.operations.includes(operation);
}

function answer(call: Call, fault: LinearFault | undefined): Answer {
  switch (fault?.kind) {
    case 'rate-limit':
      return { status: 400, headers: exhaustedHeaders(fault.resetInMs), body: { errors: [rateLimited()] } };
    case 'refuse': {
      const reason = 'The stand-in was told to refuse this.';
      if (call.kind === 'token') return oauthError('invalid_request', reason);
      return { status: 200, body: { data: null, errors: [invalidArgument(reason)] } };
    }
    case 'unknown-field':
      return {
        status: 400,
        body: { errors: [invalidDocument({ message: 'Cannot query field "gone" on type "Issue".' })] },
      };
    case 'fail-after-write':
      call.apply({ unsuccessful: false });
      return { status: 500, body: { errors: [{ message: 'Internal error', extensions: { type: 'internal error' } }] } };
    default:
      return call.apply({ unsuccessful: fault?.kind === 'unsuccessful' });
  }
}

function exhaustedHeaders(resetInMs = 1_000): Record<string, number> {
  const reset = Date.now() + resetInMs;
  return {
    'X-RateLimit-Requests-Limit': 5_000,
    'X-RateLimit-Requests-Remaining': 0,
    'X-RateLimit-Requests-Reset': reset,
    'X-RateLimit-Complexity-Limit': 2_000_000,
    'X-RateLimit-Complexity-Remaining': 1_000_000,
    'X-RateLimit-Complexity-Reset': reset,
  };
}
