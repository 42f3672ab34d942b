import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type LaneRow, layOut, mostLanes } from '../../src/web/epics/lanes.js';

/** For each row, the rows that block it. */
const lanesOf = (blockers: number[][]) =>
  layOut(blockers.map((others, row) => ({ id: `${row}`, parentId: null, blockerIds: others.map(String) })));

/** The rows that an eye reaches which follows this one's line down. */
function follow(rows: LaneRow[], start: number): number[] {
  const [lane, reached] = [rows[start]!.to, [] as number[]];
  for (let row = start + 1; lane !== undefined; row++) {
    if (rows[row]!.from.includes(lane)) reached.push(row);
    if (!rows[row]!.passing.includes(lane)) break;
  }
  return reached;
}

test('each line leads to just what waits for its issue, and a drawing that leaves one out says so', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 40, size: 'max' }), (picks) => {
      const blockers = picks.map((some, row) => (row === 0 ? [] : some.map((pick) => pick % row)));
      const { rows, count, isWhole } = lanesOf(blockers);
      const wanted = rows.map((_, row) => blockers.flatMap((others, at) => (others.includes(row) ? [at] : [])));
      const drawn = rows.map((_, row) => follow(rows, row));
      expect(drawn).toEqual(wanted.map((targets, row) => (rows[row]!.to === undefined ? [] : targets)));
      expect(isWhole).toBe(drawn.flat().length === wanted.flat().length);
      expect(rows.filter(({ lane, passing }) => passing.includes(lane))).toEqual([]);
      expect(count).toBeLessThanOrEqual(mostLanes + 1);
    }),
    { seed: 1 },
  );
});

test('200 issues in a chain, after one, or before one are drawn whole in two lanes at most', () => {
  const rows = [...Array(200).keys()];
  const chain = rows.map((row) => (row > 0 ? [row - 1] : []));
  const afterOne = rows.map((row) => (row > 0 ? [0] : []));
  const beforeOne = rows.map((row) => (row === 199 ? rows.slice(0, -1) : []));
  expect([chain, afterOne, beforeOne].map(lanesOf)).toMatchObject([1, 2, 2].map((count) => ({ count, isWhole: true })));
});

test('a sub-issue leads to its parent, and a cycle is not drawn whole', () => {
  const { rows } = layOut([
    { id: 'child', parentId: 'parent', blockerIds: [] },
    { id: 'parent', parentId: 'epic', blockerIds: [] },
  ]);
  expect([follow(rows, 0), follow(rows, 1)]).toEqual([[1], []]);
  expect(lanesOf([[1], [0]]).isWhole).toBe(false);
});
