// Null is unknown, and is never shown as zero.
import type { Usage } from '../../client/index.js';

const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumFractionDigits: 1 });

/** In cents, or finer for less than one, so that a small cost does not read as none. */
export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}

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
