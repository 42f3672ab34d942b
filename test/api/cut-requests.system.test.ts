import { expect, test } from 'vitest';
import { holding } from '../support/held-locks.js';
import { longLease, nextTurn, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { delegate, answersIn } = turnScenes(doorsill);

test('a completion whose caller leaves before its body is read is not taken for one with no reply', async () => {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Work.');
  const turn = await nextTurn(agent);

  await holding(doorsill.db, 'LOCK tokens', async (blocked) => {
    const leaving = new AbortController();
    const completion = agent.completeTurn(turn.id, 'Done.', leaving.signal);
    await blocked(1);
    leaving.abort();
    await expect(completion).rejects.toThrow(/aborted/);
    // By this answer, the server has seen the connection close.
    await fetch(`${doorsill.url}/healthz`);
  });
  await agent.listSubscriptions();

  expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });
  await agent.completeTurn(turn.id, 'Done.');
  expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Done.' }]);
});
