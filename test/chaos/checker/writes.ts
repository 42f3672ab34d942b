// What Doorsill made elsewhere: comments, notices, and the sessions of an epic.
import type { Evidence } from '../evidence.js';
import type { Verdict } from './verdict.js';

export function judgeWrites({ confirmedWrites, storedWrites }: Evidence, { lost, repeated }: Verdict): void {
  for (const write of new Set([...confirmedWrites, ...storedWrites])) {
    const times = storedWrites.filter((one) => one === write).length;
    if (times === 0) lost.push(`the comment "${write}" was confirmed, and is not there`);
    if (times > 1) repeated.push(`the comment "${write}" is stored ${times} times`);
  }
}

/** A notice whose answer was lost may come again, under the same ID. */
export function judgeNotices({ notices }: Evidence, { lost, repeated }: Verdict): void {
  const firstIds = new Map<string, string>();
  for (const { id, isSigned, askKeys } of notices) {
    if (!isSigned) lost.push(`notice ${id} has a wrong signature`);
    for (const key of askKeys) {
      if ((firstIds.get(key) ?? id) !== id) repeated.push(`two notices told of ${key}`);
      else firstIds.set(key, id);
    }
  }
}

export function judgeEpics({ subIssues }: Evidence, { repeated, strayed }: Verdict): void {
  for (const { name, sessions, isEarly } of subIssues) {
    if (sessions > 1) repeated.push(`the sub-issue ${name} was started ${sessions} times`);
    if (isEarly) strayed.push(`the sub-issue ${name} was started before its blocker was done`);
  }
}
