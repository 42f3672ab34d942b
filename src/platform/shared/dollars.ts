/** In cents, or finer for less than one, so that a small cost does not read as none. */
export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}
