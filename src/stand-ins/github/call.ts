import type { z } from 'zod';
import type { Caller } from './access.js';
import type { Repository } from './records.js';
import { Refusal, validationFailed } from './refusal.js';

export interface Call {
  method: string;
  /** Without the query or `/api/v3`. */
  path: string;
  params: Record<string, string | undefined>;
  query: URLSearchParams;
  /** From the Authorization header; empty if there is none. */
  token: string;
  /** The Range header; empty if there is none. */
  range: string;
  /** The Accept header; empty if there is none. */
  accept: string;
  text: string;
}

export interface RepositoryCall extends Call {
  caller: Caller;
  repository: Repository;
  /** The same resource under `/repositories/ID`, where GitHub's own links point. */
  permanentUrl: string;
}

export interface Answer {
  /** 200 when absent. */
  status?: number;
  headers?: Record<string, string>;
  /** Text is sent as it is, anything else as JSON. */
  body: unknown;
}

/** Keyed by method and Express path, as in `GET /issues/:number`. A handler may throw a `Refusal`. */
export type Routes<Given = Call> = Record<string, (call: Given) => Answer>;

export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value {
  let value: unknown;
  try {
    value = JSON.parse(text || '{}');
  } catch {
    throw new Refusal(400, 'Problems parsing JSON');
  }
  return validated(value, schema);
}

export function validated<Value>(value: unknown, schema: z.ZodType<Value>): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw validationFailed(
    ...parsed.error.issues.map(({ path, message }) => ({ code: 'invalid', field: path.join('.'), message })),
  );
}
