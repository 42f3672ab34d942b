import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { CallerFor } from './callers.js';
import type { ApiDependencies } from './dependencies.js';
import type { RequestLane } from './in-flight.js';

export interface Call<Access extends keyof CallerFor, Params, Query, Body> {
  api: ApiDependencies;
  caller: CallerFor[Access];
  params: Params;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
}

/** One operation of the API. The router and the OpenAPI document are both made from these, so they cannot differ. */
export interface Route<
  Access extends keyof CallerFor = keyof CallerFor,
  Params = unknown,
  Query = unknown,
  Body = unknown,
  Answer = unknown,
> {
  /** Such as `POST /turns/:id/complete`, under `/api/v1`. */
  on: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`;
  summary: string;
  access: Access;
  /** A topic token serves as its agent's. `handle` must then reach nothing of any other topic. */
  takesTopicToken?: true;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  /** For the document. `handle` reads them. */
  headers?: z.ZodObject;
  body?: z.ZodType<Body>;
  /** In place of parsing with `body`. */
  readBody?(given: unknown): Body;
  /** The statuses of success. The first serves unless `handle` sets another, or returns nothing, which is 204. */
  statuses?: number[];
  answer?: z.ZodType<Answer>;
  /** Which of its caller's limits on requests in flight it counts against, if not the general one. */
  lane?: Exclude<RequestLane, 'requests'>;
  /** `handle` writes server-sent events, in place of an answer. */
  streams?: true;
  /** `handle` reads the request's body as bytes, or writes the answer as bytes. */
  bytes?: 'request' | 'answer';
  handle(call: Call<Access, Params, Query, Body>): Promise<NoInfer<Answer> | undefined>;
}

export function route<Access extends keyof CallerFor, Params, Query, Body, Answer = void>(
  definition: Route<Access, Params, Query, Body, Answer>,
): Route {
  return definition;
}
