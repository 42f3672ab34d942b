// What a sweep came to, for the command line and the web app.

type Finding = { subject: string; detail: string };

interface Outcome {
  total: number;
  targets: number;
  diffs: number;
  recovered: number;
  catchUps: number;
  failures: number;
  cutShort: Record<string, string>;
  healed: Finding[];
  failed: Finding[];
}

export const sweepSeries = [
  ['diffs', 'missed change'],
  ['recovered', 'recovered webhook'],
  ['catchUps', 'catch-up'],
  ['failures', 'failed read'],
] as const;

/** Only a sweep that read everything can say that nothing was missed. */
export function isWhole({ total, targets, failures, failed, cutShort }: Outcome): boolean {
  return targets >= total && failures + failed.length + Object.keys(cutShort).length === 0;
}

export function sweepHeadline(sweep: Outcome): string {
  const found = sweepSeries
    .filter(([key]) => sweep[key] > 0)
    .map(([key, noun]) => `${sweep[key]} ${noun}${sweep[key] === 1 ? '' : 's'}`);
  if (isWhole(sweep)) return found.join(', ') || 'Nothing was missed';
  const unchecked = sweep.total - sweep.targets;
  const parts = unchecked > 0 ? [`${unchecked} of ${sweep.total} not checked`, ...found] : found;
  return parts.length > 0 ? `Incomplete: ${parts.join(', ')}` : 'Incomplete';
}

export function healedLines({ healed, diffs, recovered, catchUps }: Outcome): string[] {
  const lines = healed.map(({ subject, detail }) => `${subject}. ${detail}`);
  return withRest(lines, diffs + recovered + catchUps);
}

export function failedLines({ failed, failures, cutShort }: Outcome): string[] {
  const lines = failed.map(({ subject, detail }) => `Could not read ${subject}: ${detail}`);
  const left = Object.entries(cutShort).map(([what, reason]) => `The rest of ${what} is left: ${reason}`);
  return [...withRest(lines, failures), ...left];
}

/** A sweep of an earlier release has counts, and names nothing. */
function withRest(lines: string[], count: number): string[] {
  return lines.length > 0 && count > lines.length ? [...lines, `And ${count - lines.length} more.`] : lines;
}
