import express, { type Request, type RequestHandler, type Response } from 'express';
import { rateLimit } from 'express-rate-limit';
import { Refusal } from '../platform/failures.js';
import { sendProblem } from '../platform/http/problem.js';
import { refuseOversizedJson } from '../platform/json-limits.js';

const parseJson = express.json({
  type: () => true,
  limit: '5mb',
  verify: (_request, _response, body) => refuseOversizedJson(body.toString('latin1')),
});

/** The parser skips the body of a caller who has left. That must not pass for a request with no body. */
export const readJson: RequestHandler = (request, response, next) =>
  request.socket.readable
    ? parseJson(request, response, next)
    : next(new Refusal('invalid', 'The connection closed before the request was read.'));

const requestsPerMinute = 12_000;

/** So that one agent in a loop cannot take Postgres from the others. */
export function limitEachCaller(idOf: (request: Request) => Promise<string>): RequestHandler {
  return rateLimit({
    windowMs: 60_000,
    limit: requestsPerMinute,
    keyGenerator: idOf,
    handler: (_request, response) =>
      sendProblem(response, 429, `This is over the limit of ${requestsPerMinute} requests a minute. See Retry-After.`),
  });
}

/** The web app holds one for each tab that is in view, and none for a hidden one. */
const streamsPerCaller = 100;
const openStreams = new Map<string, number>();

/** Runs `stream`, unless its caller has too many open. Each holds a socket, and is sent every change. */
export async function limitStreams(callerId: string, response: Response, stream: () => Promise<void>): Promise<void> {
  const open = (): number => openStreams.get(callerId) ?? 0;
  if (open() >= streamsPerCaller)
    return sendProblem(response, 429, `This is over the limit of ${streamsPerCaller} open streams. Close one first.`);
  openStreams.set(callerId, open() + 1);
  await stream().finally(() => openStreams.set(callerId, open() - 1));
}
