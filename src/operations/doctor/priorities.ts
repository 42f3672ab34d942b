import { ok, type Verdict, warning } from './finding.js';

/** Temporal shows no client its dynamic config, so only its version can be judged. */
export function judgePriorities(serverVersion: string): Verdict {
  const [major = NaN, minor = NaN] = serverVersion.split('.').map((part) => Number.parseInt(part));
  const unseen = 'Fairness needs `matching.enableFairness`, or its switch in Temporal Cloud, which no client can see.';
  if (Number.isNaN(major + minor)) return ok(`Temporal does not say its version. ${unseen}`);
  if (major > 1 || minor >= 31) return ok(`Temporal ${serverVersion} has them by default. ${unseen}`);
  return warning(
    `Temporal ${serverVersion} does not have them by default, so a backlog may be served in the order it came.`,
    'Upgrade it to 1.31 or later, and set the dynamic config `matching.enableFairness` to true.',
  );
}
