import { expect, test } from 'vitest';
import { raiseAlert } from '../../src/platform/raise-alert.js';
import { linearStory } from '../support/linear-story.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { linear } = doorsill;
const { deliver, answer, ended, seen } = linearStory(doorsill);

async function run(...commandLine: string[]) {
  const program = doorsill.run(commandLine, { DOORSILL_URL: doorsill.url });
  return { status: await program.exited, output: program.output };
}

test('an operator finds a failed delivery by its issue, retries it, and follows it to its acknowledgement', async () => {
  const issue = linear.createIssue();
  const webhook = linear.delegate(issue);
  expect(await deliver(webhook)).toBe('FAILED');
  // Temporal's lists lag a little.
  await expect
    .poll(async () => (await doorsill.admin.listDeliveries({ outcome: 'failed' })).deliveries)
    .toHaveLength(1);

  expect(JSON.parse((await run('deliveries', 'list', '--json')).output)).toMatchObject([
    { id: webhook.deliveryId, outcome: 'failed' },
  ]);
  for (const name of [issue.identifier.toLowerCase(), `https://linear.app/acme/issue/${issue.identifier}/fix-it`]) {
    expect((await run('deliveries', 'show', name)).output).toMatch(
      new RegExp(`Cause: No agent is registered.*doorsill deliveries retry ${webhook.deliveryId}`, 's'),
    );
  }

  const agent = await doorsill.addAgent('lead');
  const retry = doorsill.run(['deliveries', 'retry', '--failed'], { DOORSILL_URL: doorsill.url });
  expect([await retry.exited, retry.stderr, retry.stdout]).toEqual([
    0,
    'Retrying 1 of 1…\n',
    `${webhook.deliveryId}  Retried.\n`,
  ]);
  expect(await ended(webhook.deliveryId)).toBe('COMPLETED');
  await answer(agent);
  await seen(webhook.sessionId);
  expect((await run('deliveries', 'show', webhook.deliveryId)).output).toMatch(
    /delivered.*In the inbox of @lead.*Acknowledged by @lead.*Sent the response to Linear/s,
  );
  expect(await run('deliveries', 'retry', webhook.deliveryId)).toMatchObject({
    status: 1,
    output: expect.stringContaining('It has completed.'),
  });
  expect(await run('deliveries', 'show', 'ENG-999')).toMatchObject({
    status: 1,
    output: expect.stringContaining('doorsill reconcile'),
  });
});

test('a list of deliveries that is cut says so, and --all has the rest, newest first', async () => {
  const issue = linear.createIssue();
  const first = linear.delegate(issue);
  const second = linear.prompt(first.sessionId, 'One more thing.');
  for (const webhook of [first, second]) await deliver(webhook);
  const list = (...flags: string[]) => run('deliveries', 'list', issue.identifier, ...flags);
  await expect.poll(async () => (await list('--limit', '1')).output).toContain('There are more than these 1.');

  expect((await list('--limit', '2')).output).not.toContain('There are more');
  expect(JSON.parse((await list('--all', '--json')).output)).toMatchObject([
    { id: second.deliveryId },
    { id: first.deliveryId },
  ]);
});

test('parked items are listed, released and discarded', async () => {
  const agent = await doorsill.addAgent();
  const { delegate, setFailedAttempts, outcomeOf, inboxOf } = turnScenes(doorsill);
  async function park(): Promise<void> {
    await setFailedAttempts(agent, 4);
    const turn = await nextTurn(agent);
    expect(texts(turn)).toEqual(['Hard \u001b[2J work.']);
    await agent.failTurn(turn.id, 'Out of tokens.');
    await outcomeOf(turn);
  }
  await delegate('Hard \u001b[2J work.', agent);
  await park();
  expect((await run('parked', 'list')).output).toMatch(/Hard \uFFFD\[2J work\. +Out of tokens\./);
  expect(await run('parked', 'release')).toMatchObject({ status: 1, output: expect.stringContaining('--all') });
  await doorsill.admin.stopTopic((await doorsill.admin.listParked())[0]!.topic.id);
  expect(await run('parked', 'release', '--all', '--resume')).toMatchObject({ status: 0 });

  await park();
  const [item] = await doorsill.admin.listParked();
  expect(await run('parked', 'discard', item!.id)).toEqual({ status: 0, output: `Discarded ${item!.id}.\n` });
  expect(await inboxOf(agent)).toEqual({ pending: 0, leased: 0, parked: 0 });
});

test('an alert cannot drive the terminal', async () => {
  await raiseAlert(doorsill.db, { id: 'refused', message: 'GitHub said \u001b[2J no.', remedy: 'Ask again.' });
  expect((await run('alerts')).output).toContain('GitHub said \uFFFD[2J no.');
});
