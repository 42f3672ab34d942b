import { Webhook } from 'standardwebhooks';
import { afterAll, afterEach, expect, test } from 'vitest';
import { examineNotices } from '../../src/operations/doctor/notices.js';
import { sendNotice } from '../../src/operations/notices/send.js';
import { pruneBatch } from '../../src/operations/prune.js';
import { raiseAlert } from '../../src/platform/raise-alert.js';
import { startSlackStandIn } from '../../src/stand-ins/slack/stand-in.js';
import { longWaitAlertId } from '../../src/turns/waits.js';
import { publicUrl } from '../support/deployment.js';
import { peopleScenes, refusal } from '../support/people.js';
import { startReceiver } from '../support/receiver.js';
import { threadScenes } from '../support/thread-scenes.js';
import { longLease, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { inHours } from '../support/wait-scenes.js';

const [slack, receiver] = [await startSlackStandIn(), await startReceiver()];
afterAll(() => Promise.all([slack.close(), receiver.close()]));
const doorsill = await sharedDeployment({ ...longLease, DOORSILL_NOTICE_SECONDS: '1' });
const { admin, db, github, temporal } = doorsill;
const lead = await doorsill.addAgent('lead');
const { person, atWork } = await peopleScenes(doorsill);

/** The deployment's search for leaked secrets then covers this URL, and the signing secret. */
async function add(kind: 'slack' | 'webhook', url: string) {
  const added = await admin.addNoticeDestination({ kind, url, name: `Our ${kind}` });
  doorsill.agentTokens.push(url.split('/').at(-1)!, ...(added.secret ? [added.secret] : []));
  return added;
}

const cli = (...words: string[]) => doorsill.run(['notice', ...words], { DOORSILL_URL: doorsill.url });
const alert = (id: string) => raiseAlert(db, { id, message: `About ${id}.`, remedy: 'None.' });
const atRest = (id: string) => temporal.workflow.getHandle(`notices/${id}`).result();
const firstId = () => receiver.requests[0].headers['webhook-id'];
const outcomeOfFirst = () => temporal.workflow.getHandle(`notice/${firstId()}`).result();
const failures = async () => (await admin.listNoticeDestinations()).map(({ failure }) => failure?.reason);
const heard = () => receiver.requests.map(({ body }) => JSON.parse(body).data.needs.map(({ detail }) => detail));

afterEach(async () => {
  for (const { id } of await admin.listNoticeDestinations()) await admin.removeNoticeDestination(id);
  await db.query('DELETE FROM alerts');
  Object.assign(receiver, { requests: [], status: 200 });
});

test('an admin adds, lists, tests and removes destinations, and is never shown a URL', async () => {
  const adding = cli('add', 'webhook');
  adding.child.stdin!.end(`${receiver.url}\n`);
  expect(await adding.exited).toBe(0);
  const inSlack = await add('slack', slack.addChannel().url + 'wrong');
  const [{ id }] = await admin.listNoticeDestinations();
  expect(Object.keys(inSlack)).toEqual(['id']);

  const tests = [id, inSlack.id].map((one) => cli('test', one));
  expect(await Promise.all(tests.map(({ exited }) => exited))).toEqual([0, 1]);
  expect(tests[1].stderr).toContain('Slack answered no_service.');
  const [{ body, headers }] = receiver.requests;
  expect(new Webhook(adding.stdout.trim()).verify(body, headers)).toMatchObject({ type: 'notice.test' });

  const listing = cli('list');
  await listing.exited;
  expect(listing.stdout).toMatch(/webhook +127.0.0.1 .* UTC +no\n.*Our slack +never +Since .* no_service/);
  expect(JSON.stringify(await admin.listNoticeDestinations())).not.toMatch(/http|whsec/);
  expect(await examineNotices(db, publicUrl)).toMatchObject({ status: 'warning', detail: /^Our slack: / });

  await expect(add('webhook', receiver.url)).rejects.toMatchObject(refusal(409, /there already/));
  await expect(add('slack', 'nonsense')).rejects.toMatchObject(refusal(400, /^url: /));
  await expect(person.listNoticeDestinations()).rejects.toMatchObject({ status: 403 });
  await admin.removeNoticeDestination(id);
  await expect(admin.testNoticeDestination(id)).rejects.toMatchObject(refusal(404, /no destination/));
});

test('a refusal raises an alert that the others hear of, and a test that works sends what was refused', async () => {
  const channel = slack.addChannel();
  channel.faults.add({ code: 'channel_is_archived' });
  const [{ id }, other] = [await add('slack', channel.url), await add('webhook', receiver.url)];
  await alert('disk');
  const warning = 'Notices do not reach Our slack. Slack answered channel_is_archived. Its channel is archived.';
  await expect.poll(() => heard().flat()).toEqual(['About disk.', warning]);
  await Promise.all([atRest(id), atRest(other.id)]);
  expect(channel.answers).toEqual(['channel_is_archived']);

  channel.faults.clear();
  expect(await admin.testNoticeDestination(id)).toEqual({ delivered: true });
  await atRest(id);
  expect(channel.messages.map(({ lines }) => lines.at(-1))).toEqual([expect.stringMatching(/test/), 'About disk.']);
  expect([await failures(), (await admin.listAlerts()).length]).toEqual([[undefined, undefined], 1]);
});

test('an alert about an agent with the longest handle can be dismissed', async () => {
  const id = longWaitAlertId('a'.repeat(64));
  await alert(id);
  await admin.dismissAlert(id);
  expect(await admin.listAlerts()).toEqual([]);
});

test('a notice outlasts an outage and the loss of its workflow, and what came meanwhile is one digest', async () => {
  receiver.status = 503;
  const { id } = await add('webhook', receiver.url);
  await alert('first');
  await expect.poll(failures).toEqual(['It answered HTTP 503.']);
  await temporal.workflow.getHandle(`notices/${id}`).terminate();
  await expect(outcomeOfFirst()).rejects.toThrow(/parent close policy/);
  for (const name of ['second', 'third', 'mended', 'first']) await alert(name);
  await admin.dismissAlert('mended');

  await admin.reconcile();
  const before = receiver.requests.length;
  receiver.status = 200;
  await atRest(id);
  expect(heard().slice(-2)).toEqual([['About first.'], ['About second.', 'About third.']]);
  const ids = receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect([ids.length <= before + 2, new Set(ids).size, await failures()]).toEqual([true, 2, [undefined]]);
  expect(await outcomeOfFirst()).toBe('sent');
});

test('a notice that keeps failing raises an alert, and is dropped when its need ends, which is then pruned', async () => {
  receiver.status = 503;
  const { id } = await add('webhook', receiver.url);
  await alert('passing');
  await expect.poll(failures).toEqual(['It answered HTTP 503.']);
  await expect(sendNotice(db, firstId(), publicUrl, 6)).rejects.toThrow(/503/);
  const [failing] = await admin.listAlerts();
  expect(failing.message).toBe('Notices do not reach Our webhook. It answered HTTP 503.');

  await admin.dismissAlert('passing');
  await alert('lasting');
  expect(await outcomeOfFirst()).toBe('dropped');
  receiver.status = 200;
  await atRest(id);
  expect(heard().at(-1)).toEqual(['About lasting.']);

  while (await pruneBatch(db, new Date(inHours(1)), 100));
  expect((await db.query('SELECT key FROM destination_needs')).rows).toEqual([
    { key: expect.stringMatching(/lasting/) },
  ]);
});

test('each kind of need reaches both destinations once, with a link to its place', async () => {
  const asking = await atWork(lead);
  await lead.useTool('ask', { questions: [{ text: '<!channel> *Ship*\nit?' }] }, asking.topicId);

  const parked = await atWork();
  await turnScenes(doorsill).setFailedAttempts(parked.agent, 4);
  await parked.agent.failTurn(parked.turn.id, 'No disk.');

  const spent = await atWork();
  await admin.setTopicBudget(spent.topicId, 1);
  await spent.agent.reportUsage(spent.turn.id, { costUsd: 2 });

  const deferred = await atWork();
  await deferred.agent.deferTurn(deferred.turn.id, { reason: 'No quota.', until: inHours(3), scope: 'agent' });

  const { ownPull, newRepo, lookNow, deliver, finishNext } = threadScenes(doorsill);
  const author = await doorsill.addAgent(undefined, { role: 'manager' });
  const own = await ownPull(author, newRepo());
  github.setMergeable(own.pull, true);
  await deliver(github.runChecks(own.pull, [{ name: 'test' }]));
  await lookNow(own.topicId);
  await finishNext(author);
  await alert('disk');

  const kindsFor = async (client: typeof admin) => (await client.listNeeds()).map(({ kind }) => kind).sort();
  await expect.poll(() => kindsFor(admin)).toEqual(['alert', 'ask', 'budget', 'long_wait', 'parked', 'ready']);
  expect(await kindsFor(person)).not.toContain('alert');

  const channel = slack.addChannel();
  const added = [await add('slack', channel.url), await add('webhook', receiver.url)];
  await Promise.all(added.map(({ id }) => atRest(id)));
  const { data } = new Webhook(added[1].secret!).verify(receiver.requests[0].body, receiver.requests[0].headers);
  const topic = (id: string) => expect.stringMatching(`^${publicUrl}/channels/.+/topics/${id}$`);
  expect(Object.fromEntries(data.needs.map(({ kind, detail, url }) => [kind, [detail, url]]))).toEqual({
    ask: ['<!channel> *Ship* it?', topic(asking.topicId)],
    parked: ['No disk.', topic(parked.topicId)],
    budget: ['This topic has used $2.00 of its budget of $1.00.', topic(spent.topicId)],
    long_wait: [expect.stringMatching(/No quota/), `${publicUrl}/channels/${deferred.agent.homeChannelId}`],
    ready: [expect.stringContaining(`#${own.pull.number}`), topic(own.topicId)],
    alert: ['About disk.', `${publicUrl}/operations`],
  });
  const links = [data.url, ...data.needs.map(({ url }) => url)];
  expect(channel.messages).toMatchObject([{ preview: data.title, links, pings: [], marked: [] }]);

  await admin.reconcile();
  const second = await atWork();
  await second.agent.useTool('ask', { questions: [{ text: 'And this?' }] }, second.topicId);
  await expect.poll(() => heard().slice(1)).toEqual([['And this?']]);
});
