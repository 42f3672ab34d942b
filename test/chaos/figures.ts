import type { Deployment } from '../support/deployment.js';
import type { Evidence } from './evidence.js';
import type { Traffic } from './traffic.js';

export const countLogged = ({ programs }: Deployment, message: string): number =>
  programs.flatMap(({ log }) => log).filter(({ msg }) => msg === message).length;

export const listed = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ');

/** How long people's prompts waited for their first turn, but for those that were meant to wait. */
export function promptWaits({ said }: Evidence, { heard }: Traffic, beganAt: number): string[] {
  const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(1)} s`;
  const waits = said
    .filter(({ kind, marker, isHeld }) => kind !== 'comment' && kind !== 'review' && !isHeld && heard.has(marker))
    .map((one) => ({ ...one, waitMs: heard.get(one.marker)!.at - one.at }))
    .sort((a, b) => a.waitMs - b.waitMs);
  const groups = {
    'that Doorsill accepted': waits.filter(({ isAccepted, kind }) => isAccepted ?? kind === 'message'),
    'that a sweep recovered': waits.filter(({ isAccepted }) => isAccepted === false),
  };
  return Object.entries(groups).flatMap(([which, group]) => {
    const [longest, middle] = [group.at(-1), group[Math.floor(group.length / 2)]];
    if (!longest || !middle) return [];
    const whose = `${longest.kind} ${longest.marker}, written at ${seconds(longest.at - beganAt)}`;
    return `Of ${group.length} prompts ${which}, the longest wait was ${seconds(longest.waitMs)} (${whose}), and the median ${seconds(middle.waitMs)}`;
  });
}
