import { InvalidArgumentError } from 'commander';

/** A parser for a budget: US dollars, or `none`. Commander would turn a null into an empty string. */
export function amount(text: string): number | 'none' {
  if (text === 'none') return text;
  const usd = Number(text.replace(/^\$/, ''));
  if (/^\$?\d+(\.\d+)?$/.test(text) && usd > 0) return usd;
  throw new InvalidArgumentError('Give US dollars above zero, such as 20 or 2.50, or "none".');
}
