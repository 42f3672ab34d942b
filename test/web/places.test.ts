import { expect, test } from 'vitest';
import { guardMs, placeTracker } from '../../src/web/parts/places.js';

const row = (control: string, index: number, meaning = 'Retry') => ({
  control,
  meaning,
  left: 0,
  right: 80,
  top: index * 30,
  bottom: index * 30 + 30.5,
});

test.each([
  ['the next row moves up', [row('a', 0), row('b', 1)], [row('b', 0)], ['b']],
  ['a new row pushes one down to where nothing stood', [row('a', 0)], [row('new', 0), row('a', 1)], ['new']],
  ['a button changes its words', [row('a', 0, 'Pause')], [row('a', 0, 'Resume')], ['a']],
  ['a row is added below', [row('a', 0)], [row('a', 0), row('b', 1)], []],
  ['the last row goes', [row('a', 0), row('b', 1)], [row('a', 0)], []],
  ['a button shifts a little', [row('a', 0)], [row('a', 0.2)], []],
  ['a button comes to touch the place of another', [row('a', 0)], [row('b', 1)], []],
])("when %s, only what took another's place is guarded", (_name, before, after, guarded) => {
  expect(placeTracker()(before, after, 0)).toEqual(guarded);
});

test.each([
  [guardMs - 1, ['b']],
  [guardMs, []],
])('a place that has been empty for %i ms guards %j', (ms, guarded) => {
  const newcomers = placeTracker();
  newcomers([row('a', 0)], [], 0);
  expect(newcomers([], [row('b', 0)], ms)).toEqual(guarded);
});
