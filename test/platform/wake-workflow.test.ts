import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startOptions } from '../../src/platform/temporal/start-options.js';
import { wakeWorkflow } from '../../src/platform/temporal/wake-workflow.js';

function slowTemporal() {
  const calls = [];
  const temporal = {
    withDeadline: (_deadline, call) => call(),
    workflow: {
      signalWithStart: (_type, { workflowId }) =>
        new Promise((resolve, reject) => calls.push({ workflowId, resolve, reject })),
    },
  };
  const outcomes = [];
  function wake(id) {
    const place = outcomes.push('waiting') - 1;
    void wakeWorkflow(temporal, 'waits', startOptions('sessions', id, 'Waits', {}), id).then(
      () => (outcomes[place] = 'woken'),
      () => (outcomes[place] = 'failed'),
    );
  }
  async function answer(index, how) {
    calls[index][how](new Error('Temporal is away.'));
    await setImmediate();
  }
  return { wake, answer, outcomes, sentTo: () => calls.map(({ workflowId }) => workflowId) };
}

test.each([
  ['resolve', 'woken'],
  ['reject', 'failed'],
])('wake-ups that come while one is on its way share a later one, if that is to %s', async (how, first) => {
  const { wake, answer, outcomes, sentTo } = slowTemporal();
  for (const id of ['a', 'a', 'a', 'b']) wake(id);
  expect(sentTo()).toEqual(['a', 'b']);

  await answer(0, how);
  expect([sentTo(), outcomes]).toEqual([
    ['a', 'b', 'a'],
    [first, 'waiting', 'waiting', 'waiting'],
  ]);

  wake('a');
  await answer(2, 'resolve');
  expect(outcomes).toEqual([first, 'woken', 'woken', 'waiting', 'waiting']);
  await answer(3, 'resolve');
  wake('a');
  expect(sentTo()).toEqual(['a', 'b', 'a', 'a', 'a']);
});

test('all who share a wake-up hear that it failed', async () => {
  const { wake, answer, outcomes } = slowTemporal();
  for (const id of ['a', 'a', 'a']) wake(id);
  await answer(0, 'resolve');
  await answer(1, 'reject');
  expect(outcomes).toEqual(['woken', 'failed', 'failed']);
});
