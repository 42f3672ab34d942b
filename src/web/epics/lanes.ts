// Lays a graph out as `git log --graph` does: a row for each issue, and its links in lanes beside the rows.
import type { EpicIssue } from '../../client/index.js';

/** More would leave a phone no room for the words. */
export const mostLanes = 6;

export interface LaneRow {
  /** The lane in which the issue's own mark stands. */
  lane: number;
  /** The lanes that lead down to it. */
  from: number[];
  /** The lane that leads on to what waits for it. */
  to: number | undefined;
  /** The lanes that go on past it. */
  passing: number[];
}

export interface Lanes {
  rows: LaneRow[];
  count: number;
  /** False if a link had no room, or leads upwards, as one in a cycle does. */
  isWhole: boolean;
}

/** An issue leads to those that it blocks, and to its parent. Issues that lead to the same ones share a lane. */
export function layOut(issues: Pick<EpicIssue, 'id' | 'parentId' | 'blockerIds'>[]): Lanes {
  /** For each lane, the rows that it has yet to reach, in order. */
  let ahead: number[][] = Array.from({ length: mostLanes + 1 }, () => []);
  const lanesWhere = (holds: (targets: number[]) => boolean): number[] =>
    ahead.flatMap((targets, lane) => (holds(targets) ? [lane] : []));
  let isWhole = true;

  const rows = issues.map(({ id, parentId }, row): LaneRow => {
    const from = lanesWhere((targets) => targets[0] === row);
    ahead = ahead.map((targets) => targets.filter((target) => target > row));
    const passing = lanesWhere((targets) => targets.length > 0);
    const lane = ahead.findIndex((targets) => targets.length === 0);

    const linked = issues.flatMap((other, at) => (other.blockerIds.includes(id) || other.id === parentId ? [at] : []));
    const below = linked.filter((target) => target > row);
    const [shared] = lanesWhere((targets) => targets.join() === below.join());
    const own = lane < mostLanes ? lane : undefined;
    const to = below.length === 0 ? undefined : (shared ?? own);
    if (to !== undefined) ahead[to] = below;
    if (linked.length > (to === undefined ? 0 : below.length)) isWhole = false;
    return { lane, from, to, passing };
  });
  return { rows, count: Math.max(0, ...rows.map(({ lane }) => lane)) + 1, isWhole };
}
