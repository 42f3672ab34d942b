import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import type { TestAgent } from '../support/deployment.js';
import { asleep, holding } from '../support/held-locks.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { db, temporal } = doorsill;
const { delegate, followUp, inboxOf, outcomeOf } = turnScenes(doorsill);
const secondServer = await doorsill.run(['serve']).logged('Doorsill is ready');
await doorsill.addAgent('supervisor');

const elsewhere = ({ token }: TestAgent) => new DoorsillClient(String(secondServer.url), token);

/** Sends a long poll. Its `hangUp` resolves when the server has seen the connection close. */
async function pollOverSocket({ token }: TestAgent) {
  const { hostname, port } = new URL(doorsill.url);
  const body = JSON.stringify({ waitSeconds: 300 });
  const socket = connect(Number(port), hostname).resume();
  const headers = [`Host: ${hostname}`, `Authorization: Bearer ${token}`, `Content-Length: ${body.length}`];
  socket.write(['POST /api/v1/turns HTTP/1.1', ...headers, '', body].join('\r\n'));
  return {
    hangUp: async () => {
      await once(socket.end(), 'close');
      await fetch(`${doorsill.url}/healthz`);
    },
  };
}

test.each([0, 0.05])('a poll of %d seconds that finds nothing is answered 204', async (waitSeconds) => {
  const agent = await doorsill.addAgent();
  expect(await agent.takeTurn(waitSeconds)).toBeUndefined();
});

test('a new item wakes a waiting poll', async () => {
  const agent = await doorsill.addAgent();
  const { answer } = await asleep(db, () => nextTurn(agent));
  await delegate('Wake up.', agent);
  expect(texts(await answer)).toEqual(['Wake up.']);
});

test('a turn that ends in one process wakes a poll for its topic in another', async () => {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('First.', agent);
  const first = await nextTurn(agent);
  await followUp(sessionId, 'Second.');
  const { answer } = await asleep(db, () => nextTurn(elsewhere(agent)));
  await agent.completeTurn(first.id);
  expect(texts(await answer)).toEqual(['Second.']);
  await outcomeOf(first);
});

test('polls in two processes wake for each item, and the one that loses goes on waiting', async () => {
  const agent = await doorsill.addAgent();
  const polls = [await asleep(db, () => nextTurn(agent)), await asleep(db, () => nextTurn(elsewhere(agent)))];
  const answers = polls.map(({ answer }) => answer);
  await delegate('a', agent);
  await Promise.race(answers);
  await delegate('b', agent);
  expect((await Promise.all(answers)).flatMap(texts).sort()).toEqual(['a', 'b']);
});

test('a waiting poll still wakes after Postgres has ended the listening connection', async () => {
  const agent = await doorsill.addAgent();
  const { answer } = await asleep(db, () => nextTurn(agent));
  // Losing the connection makes the poll listen and look again.
  const ended = await asleep(db, () =>
    db.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN %'`,
    ),
  );
  expect((await ended.answer).rowCount).toBeGreaterThan(0);
  await delegate('Still there?', agent);
  expect(texts(await answer)).toEqual(['Still there?']);
});

test('a poll whose token was rotated while it waited is refused, and the work waits for the new token', async () => {
  const agent = await doorsill.addAgent();
  const { answer } = await asleep(db, () => nextTurn(agent));
  const { token } = await doorsill.admin.rotateToken(agent.handle);
  await delegate('Secret.', agent);
  await expect(answer).rejects.toMatchObject({ status: 401 });
  expect(await nextTurn(new DoorsillClient(doorsill.url, token))).toMatchObject({ attempt: 1 });
});

test('a client that hangs up while it waits is leased nothing', async () => {
  const agent = await doorsill.addAgent();
  const { answer } = await asleep(db, () => pollOverSocket(agent));
  await (await answer).hangUp();
  await delegate('Work.', agent);
  expect(await nextTurn(agent)).toMatchObject({ attempt: 1 });
});

test('a client that hangs up while its turn is being leased costs the item no attempt', async () => {
  const agent = await doorsill.addAgent();
  await delegate('Work.', agent);
  await holding(db, 'SELECT FROM topics FOR NO KEY UPDATE', async (blocked) => {
    const { hangUp } = await pollOverSocket(agent);
    await blocked(1);
    await hangUp();
  });

  const abandoned = `WorkflowType = 'turn' AND DoorsillAgent = '${agent.handle}'`;
  await expect.poll(async () => (await temporal.workflow.count(abandoned)).count).toBe(1);
  expect(await inboxOf(agent)).toEqual({ pending: 1, leased: 0, parked: 0 });
  expect(await nextTurn(agent)).toMatchObject({ attempt: 1 });
});
