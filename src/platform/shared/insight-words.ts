import { dollars } from './dollars.js';
import { type FigureName, type Figures, figures, type WaitReason, waitReasons } from './insights.js';

/** In at most two units, such as `3 h 20 min`. */
export function spanWords(seconds: number): string {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  const hours = Math.round(seconds / 3600);
  const parts =
    minutes < 24 * 60
      ? { h: Math.floor(minutes / 60), min: minutes % 60 }
      : { d: Math.floor(hours / 24), h: hours % 24 };
  return Object.entries(parts)
    .flatMap(([unit, amount]) => (amount > 0 ? `${amount} ${unit}` : []))
    .join(' ');
}

export function amountWords(name: FigureName, amount: number): string {
  const { unit } = figures[name];
  if (unit === 'seconds') return spanWords(amount);
  if (unit === 'count') return amount.toLocaleString('en-US', { maximumFractionDigits: 1 });
  return dollars(amount);
}

/** A dash if there is nothing to measure, and `unknown` if there is something that was not measured. */
export function figureWords(row: Figures, name: FigureName): string {
  const [amount, isPartial] = [row[name], row.lowerBounds.includes(name)];
  if (amount === null) return isPartial ? 'unknown' : '–';
  return `${isPartial ? '≥ ' : ''}${amountWords(name, amount)}`;
}

const awaited: Record<WaitReason, string> = { answer: 'answers', review: 'review or merge', release: 'release' };

export function waitingWords({ secondsWaitingFor }: Figures): string {
  const parts = waitReasons.map((reason) => {
    const seconds = secondsWaitingFor[reason];
    return `for ${awaited[reason]}: ${seconds === null ? 'unknown' : spanWords(seconds)}`;
  });
  return `Waiting ${parts.join('; ')}.`;
}

export const figuresLegend =
  'A figure with ≥ lacks something that was not reported or recorded. A dash means that there is nothing to measure.';
