// Null is unknown, and is never shown as zero.
import type { Usage } from '../../client/index.js';
import { dollars } from '../../platform/shared/dollars.js';

export { dollars };

const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumFractionDigits: 1 });

/** A total is only a lower bound if some of its turns have no cost. */
export function costWords(costUsd: number | null, isLowerBound = false): string {
  if (costUsd === null) return 'Cost unknown';
  return isLowerBound ? `At least ${dollars(costUsd)}` : dollars(costUsd);
}

export function tokenWords({ inputTokens, outputTokens, cachedTokens }: Usage): string {
  if (inputTokens === null && outputTokens === null && cachedTokens === null) return 'Tokens unknown';
  const count = (tokens: number | null): string => (tokens === null ? 'unknown' : compact.format(tokens));
  return `Tokens: ${count(inputTokens)} in, ${count(outputTokens)} out, ${count(cachedTokens)} cached`;
}
