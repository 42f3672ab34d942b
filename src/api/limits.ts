import express, { type RequestHandler } from 'express';
import { rateLimit } from 'express-rate-limit';
import { refuseOversizedJson } from '../domain/json-limits.js';
import { sendProblem } from '../problem.js';
import type { Callers } from './callers.js';

export const readJson: RequestHandler = express.json({
  type: () => true,
  limit: '5mb',
  verify: (_request, _response, body) => refuseOversizedJson(body.toString('latin1')),
});

const requestsPerMinute = 12_000;

/** So that one agent in a loop cannot take Postgres from the others. It refuses a stranger, too. */
export function limitEachCaller(callers: Callers): RequestHandler {
  return rateLimit({
    windowMs: 60_000,
    limit: requestsPerMinute,
    async keyGenerator(request) {
      const caller = await callers.require('anyone', request);
      return caller === 'admin' ? caller : caller.id;
    },
    handler: (_request, response) =>
      sendProblem(response, 429, `This is over the limit of ${requestsPerMinute} requests a minute. See Retry-After.`),
  });
}
