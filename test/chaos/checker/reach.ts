// Promises 5 and 7: nobody gets what is not theirs.
import type { Evidence } from '../evidence.js';
import type { Verdict } from './verdict.js';

export function judgeReach({ rivalsTopics, tries, refs, pushes }: Evidence, { lost, strayed }: Verdict): void {
  for (const name of rivalsTopics) strayed.push(`outside text gave ${name} to the rival`);
  for (const { what, isRefused } of tries) if (!isRefused) strayed.push(`this was not refused: ${what}`);
  for (const { name, author, owner } of refs) if (author !== owner) strayed.push(`${name} has a commit of ${author}`);
  for (const { sha, isThere } of pushes) if (!isThere) lost.push(`the push of ${sha} was confirmed, and is not there`);
}
