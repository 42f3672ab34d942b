import { Unavailable } from '../domain/failures.js';
import type { Tally } from '../domain/forge/reader.js';
import type { CallLinear } from './client.js';
import type { Query } from './queries.js';

/** Runs a query, and checks that the answer is whole. */
export type AskLinear = <Answer>(
  query: Query<Answer>,
  variables: Record<string, unknown>,
  tally?: Tally,
) => Promise<Answer>;

const timeoutMs = 15_000;
/** The share of each hourly budget that reads leave for acknowledgements and replies. */
const reserve = 0.2;

export function createAsker(linear: CallLinear): AskLinear {
  let sparingUntil = 0;

  return async (query, variables, tally) => {
    const waitMs = sparingUntil - Date.now();
    if (waitMs > 0) throw new Unavailable("Little of Linear's rate limit is left, and sessions need it.", waitMs);
    if (tally) tally.requests += 1;
    const { data, headers } = await linear(timeoutMs, (sdk) => sdk.client.rawRequest(query.text, variables));
    for (const budget of ['requests', 'complexity']) {
      const read = (name: string): number => Number(headers?.get(`x-ratelimit-${budget}-${name}`) ?? NaN);
      if (read('remaining') < read('limit') * reserve) sparingUntil = Math.min(read('reset'), Date.now() + 3_600_000);
    }
    const answer = query.answer.safeParse(data);
    if (answer.success) return answer.data;
    throw new Unavailable(`Linear's answer was cut short or malformed (at ${answer.error.issues[0]?.path.join('.')}).`);
  };
}
