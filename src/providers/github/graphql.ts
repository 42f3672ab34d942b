import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import { parseAnswer } from './answer.js';
import type { GitHub, GitHubAnswer } from './client.js';
import { MissingPermission, rateLimited } from './errors.js';

const failure = z.object({ type: z.string().optional(), message: z.string(), path: z.array(z.unknown()).nullish() });
export const envelope = z.object({ data: z.unknown().optional(), errors: z.array(failure).default([]) });

interface Operation<Data> {
  repo: string;
  query: string;
  variables: object;
  data: z.ZodType<Data>;
  /** What the App is told to get, if GitHub forbids this. */
  needs: string;
}

/** GitHub answers 200 whatever went wrong. A node that is not there is null in the data, and any other error is thrown. */
export async function askGraphQL<Data>(github: GitHub, operation: Operation<Data>): Promise<Data> {
  const { repo, query, variables, needs } = operation;
  function check(answer: GitHubAnswer): void {
    const { errors } = parseAnswer(envelope, answer.data);
    if (errors.some(({ type }) => type === 'RATE_LIMITED')) throw rateLimited(answer.headers);
    const fault = errors.find(({ type }) => type !== 'NOT_FOUND');
    if (fault?.type === 'FORBIDDEN') throw new MissingPermission(fault.message, `the permission ${needs}`);
    if (fault) throw new Unavailable(`GitHub refused the query: ${fault.message}`);
  }
  const answer = await github.request({ repo, method: 'POST', path: 'graphql', body: { query, variables }, check });
  const { data } = parseAnswer(envelope, answer.data);
  return parseAnswer(operation.data, data);
}
