import { createHash } from 'node:crypto';
import { Router, type Request, type Response } from 'express';
import { FaultQueue } from '../fault-queue.js';
import type { Answer, Call, Routes } from './call.js';
import { applies, rateLimitHeaders, underFault, type GitHubFault } from './faults.js';
import { Refusal } from './refusal.js';
import { toJson } from './to-json.js';

const API_VERSION = '2022-11-28';
const SPOILS_BODY = new Set<GitHubFault['kind'] | undefined>(['cut', 'malformed']);

export interface LoggedRequest {
  method: string;
  /** Without the query or `/api/v3`. */
  path: string;
  /** 0 if it hung. */
  status: number;
}

/** Logs each call and answers it, well or as a fault dictates. */
export class Responder {
  readonly requests: LoggedRequest[] = [];
  readonly #faults = new FaultQueue<GitHubFault>();
  readonly #hung = new Set<Response>();

  fail(fault: GitHubFault): void {
    this.#faults.add(fault);
  }

  heal(): void {
    this.#faults.clear();
    for (const response of this.#hung) response.destroy();
    this.#hung.clear();
  }

  router(routes: Routes): Router {
    const router = Router();
    for (const [route, handler] of Object.entries(routes)) {
      const [method = '', path = ''] = route.split(' ');
      router[method.toLowerCase() as 'get' | 'post' | 'patch' | 'delete'](path, (request, response) =>
        this.#respond(request, response, handler),
      );
    }
    return router;
  }

  /** Logs a call, and takes the fault that it is to meet. A hung call must be left unanswered. */
  receive(request: Request, response: Response): { call: Call; logged: LoggedRequest; fault?: GitHubFault } {
    const call = readCall(request);
    const logged = { method: call.method, path: call.path, status: 0 };
    this.requests.push(logged);
    const fault = this.#faults.take((candidate) => applies(candidate, call));
    if (fault?.kind === 'hang') this.#hung.add(response);
    return { call, logged, fault };
  }

  #respond(request: Request, response: Response, handler: Routes[string]): void {
    const { call, logged, fault } = this.receive(request, response);
    if (fault?.kind === 'hang') return;

    const { status = 200, headers, body } = underFault(fault, call, () => answer(request, () => handler(call)));
    const bytes = Buffer.from(typeof body === 'string' ? body : toJson(body));
    response.set(rateLimitHeaders(call));
    // Made of the token and this page's bytes alone, so it says nothing of the pages that follow.
    if (call.method === 'GET' && status === 200) {
      response.set('ETag', `W/"${createHash('sha256').update(call.token).update(bytes).digest('hex')}"`);
    }

    const unchanged = response.get('ETag') && response.get('ETag') === request.get('If-None-Match');
    if (unchanged && !SPOILS_BODY.has(fault?.kind)) {
      response.status(304).end();
    } else {
      const half = bytes.subarray(0, bytes.length / 2);
      response.status(status).set({ 'Content-Type': 'application/json', ...headers });
      if (fault?.kind === 'cut')
        response.set('Content-Length', String(bytes.length)).write(half, () => response.destroy());
      else response.end(fault?.kind === 'malformed' ? half : bytes);
    }
    logged.status = response.statusCode;
  }
}

function readCall(request: Request): Call {
  return {
    method: request.method,
    path: request.path,
    params: Object.fromEntries(Object.entries(request.params).map(([name, value]) => [name, [value].flat().join('/')])),
    query: new URL(request.url, 'http://127.0.0.1').searchParams,
    token: request.get('Authorization')?.replace(/^(token|bearer) /i, '') ?? '',
    range: request.get('Range') ?? '',
    accept: request.get('Accept') ?? '',
    text: typeof request.body === 'string' ? request.body : '',
  };
}

function answer(request: Request, handle: () => Answer): Answer {
  const version = request.get('X-GitHub-Api-Version') ?? API_VERSION;
  if (version !== API_VERSION) return new Refusal(400, `The version "${version}" is not a supported version.`);
  try {
    return handle();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
