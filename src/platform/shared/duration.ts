const unitSeconds: Record<string, number> = { s: 1, m: 60, h: 3600 };

export const durationHelp = 'Give a time from 1s to 168h, such as 90s, 30m or 2h.';

/** Undefined if it is no such time. */
export function secondsIn(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d+)([smh])$/.exec(text) ?? [];
  const seconds = Number(amount) * (unitSeconds[unit] ?? NaN);
  return seconds >= 1 && seconds <= 168 * 3600 ? seconds : undefined;
}
