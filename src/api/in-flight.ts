// Caps what each caller has in flight, so that it cannot take the processor or Postgres's connections from the others.
import type { Request, RequestHandler, Response } from 'express';
import { limitArrival, suspendArrival } from '../platform/http/arrival.js';
import { sendProblem } from '../platform/http/problem.js';
import { limitEach } from '../platform/limit-each.js';

/**
 * A caller's requests in one lane never wait for those in another. One that has run for `placeMs` is waiting for a
 * provider, Temporal or its own client, so it goes on without its place.
 */
const lanes = {
  /** Each step of another caller's work waits behind all that run, so these are few. */
  requests: { atOnce: 2, inFlight: 1000, placeMs: 1000 },
  heartbeats: { atOnce: 4, inFlight: 1000, placeMs: 1000 },
  /** Their bodies are large and come often. */
  appends: { atOnce: 2, inFlight: 200, placeMs: 30_000 },
} as const;

export type RequestLane = keyof typeof lanes;

interface Place {
  /** Gives the request's place to the next. It still counts as in flight. */
  leave: () => void;
  /** Waits for a place again, and keeps it for as long as `work` takes. */
  during: <Result>(work: () => Promise<Result>) => Promise<Result>;
}

const places = new WeakMap<Request, Place>();

/** For a request that mostly waits, as a long poll or a stream does. */
export function placeOf(request: Request): Place {
  return places.get(request) ?? { leave: () => undefined, during: (work) => work() };
}

/** A request waits for its place with its body unread. One that already has a lane passes. */
export function capEachCaller(lane: RequestLane, idOf: (request: Request) => Promise<string>): RequestHandler {
  const { atOnce, inFlight, placeMs } = lanes[lane];
  const limit = limitEach(atOnce);
  const counts = new Map<string, number>();

  /** Resolves, once the caller has a free place, with what gives it back. */
  function takePlace(id: string): Promise<() => void> {
    return new Promise((admit) => {
      void limit(id, async () => {
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((leave) => {
          timer = setTimeout(leave, placeMs);
          admit(leave);
        });
        clearTimeout(timer);
      });
    });
  }

  function enter(id: string, response: Response): boolean {
    const count = (): number => counts.get(id) ?? 0;
    if (count() >= inFlight) return false;
    counts.set(id, count() + 1);
    response.once('close', () => (count() > 1 ? counts.set(id, count() - 1) : counts.delete(id)));
    return true;
  }

  return async (request, response, next) => {
    if (places.has(request)) return next();
    const id = await idOf(request);
    if (response.closed) return;
    if (!enter(id, response)) {
      response.setHeader('Retry-After', '1');
      return sendProblem(response, 429, `This is over the limit of ${inFlight} ${lane} in flight for one caller.`);
    }
    // The time for its body to arrive must not run while we are not reading it.
    const mustWait = limit.count(id) >= atOnce;
    if (mustWait) suspendArrival(request);
    const leave = await takePlace(id);
    if (response.closed) return leave();
    if (mustWait) limitArrival(request, response);
    response.once('close', leave);
    places.set(request, { leave, during: (work) => takePlace(id).then((giveBack) => work().finally(giveBack)) });
    next();
  };
}
