import { Unavailable } from '../../platform/failures.js';
import type { Tally } from '../reader.js';
import type { CallLinear, LinearApi } from './client.js';
import type { Query } from './queries.js';

/** Runs a query that can wait, so it leaves the end of the rate limit alone. */
export type AskLinear = <Answer>(
  query: Query<Answer>,
  variables: Record<string, unknown>,
  tally?: Tally,
) => Promise<Answer>;

export const linearTimeoutMs = 15_000;

export function createAsker(linear: CallLinear): AskLinear {
  return async (query, variables, tally) => {
    linear.spare();
    if (tally) tally.requests += 1;
    return linear(linearTimeoutMs, (api) => read(api, query, variables));
  };
}

/** Runs a query, and checks that the answer is whole. */
export async function read<Answer>(
  api: LinearApi,
  query: Query<Answer>,
  variables: Record<string, unknown>,
): Promise<Answer> {
  const answer = query.answer.safeParse(await api(query.text, variables));
  if (answer.success) return answer.data;
  throw new Unavailable(`Linear's answer was cut short or malformed (at ${answer.error.issues[0]?.path.join('.')}).`);
}
