import { randomUUID } from 'node:crypto';
import { afterEach, describe, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { forgeScenes, gists, quietDeployment } from '../support/forge-scenes.js';
import { requestFor } from '../support/forge-subjects.js';
import { holding } from '../support/held-locks.js';
import { linearWatch } from '../support/linear-watch.js';
import { sessionAtRest } from '../support/session-at-rest.js';
import { seenIn } from '../support/session-scenes.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';
import { on } from '../support/write-scenes.js';

const doorsill = await quietDeployment();
const { admin, db, github, linear, temporal } = doorsill;
const { deliver, newPull, newRepo, complete, finishNext, park } = forgeScenes(doorsill);
const { shows } = linearWatch(doorsill);
const { delegate } = turnScenes(doorsill);
await doorsill.addAgent('supervisor');
const person = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'person' })).token);
afterEach(() => github.heal());

/** A delegated issue whose first turn is over. */
async function issueOf(agent) {
  const { sessionId } = await delegate('Fix it.', agent);
  return { sessionId, topicId: (await finishNext(agent)).topic.id };
}

const link = (agent, pull, topicId) => agent.useTool('link_pull_request', on(pull), topicId);
const ownedBy = async (topicId) => (await admin.getContext(topicId)).pullRequests.map(({ name }) => name);
const nameOf = (pull) => `${pull.repo}#${pull.number}`;
const heardIn = (turn) => [turn.topic.id, ...gists(turn)];

async function newsIn(sessionId) {
  await sessionAtRest(doorsill, sessionId);
  return seenIn(linear, sessionId).activities.flatMap((one) => one.match(/Opened|Merged|Closed/) ?? []);
}

async function linked() {
  const [agent, pull] = [await doorsill.addAgent(), newPull()];
  const issue = await issueOf(agent);
  const { id } = await link(agent, pull, issue.topicId);
  return { agent, pull, subscriptionId: id, ...issue };
}

describe("a topic's own pull request", () => {
  test('stays in the topic when that is handed to its reviewer, and comes back with it', async () => {
    const { agent: author, pull, topicId, sessionId } = await linked();
    const reviewer = await doorsill.addAgent();
    const { topicId: reviewTopicId } = await reviewer.subscribe(requestFor(pull));

    await author.handOff(topicId, reviewer.handle);
    await finishNext(reviewer);
    expect(await ownedBy(topicId)).toEqual([nameOf(pull)]);
    await expect(reviewer.useTool('create_review', { ...on(pull), verdict: 'approve' })).rejects.toThrow(/your own/);
    await deliver(github.comment(pull, 'One.'));
    expect(heardIn(await finishNext(reviewer))).toEqual([topicId, 'comment One.']);

    await reviewer.handOff(topicId, author.handle);
    await finishNext(author);
    await deliver(github.merge(pull));
    expect(heardIn(await finishNext(author))).toEqual([topicId, 'state merged']);
    expect(heardIn(await finishNext(reviewer))).toEqual([reviewTopicId, 'state merged']);
    expect(await newsIn(sessionId)).toEqual(['Opened', 'Merged']);
  });

  test('is not lost to a watcher whose topic is handed to its author, nor the watch to it', async () => {
    const { agent: author, pull, topicId } = await linked();
    const [watcher, third] = [await doorsill.addAgent(), await doorsill.addAgent()];
    const { topicId: watchTopicId } = await watcher.subscribe(requestFor(pull));
    await watcher.handOff(watchTopicId, author.handle);
    await author.handOff(watchTopicId, third.handle);
    await finishNext(third);

    await deliver(github.comment(pull, 'One.'));
    expect(heardIn(await finishNext(author))).toEqual([topicId, 'comment One.']);
    expect(heardIn(await finishNext(third))).toEqual([watchTopicId, 'comment One.']);
  });

  test('gets the new agent as its listener if the topic is handed off while it is being opened', async () => {
    const [first, second, repo] = [await doorsill.addAgent(), await doorsill.addAgent(), newRepo()];
    const { topicId, sessionId } = await issueOf(first);
    github.pushBranch(repo, 'fix');
    github.fail({ kind: 'unavailable', route: `POST /repos/${repo}/pulls` });
    const opening = first.useTool('create_pull_request', { repo, head: 'fix', title: 'Fix', requestId: 'r' }, topicId);
    await expect
      .poll(() => github.requests.some(({ path, status }) => path.includes(repo) && status === 502))
      .toBe(true);
    await admin.handOff(topicId, second.handle);
    await finishNext(second);
    await db.query(`UPDATE forge_writes SET attempted_at = attempted_at - interval '1 hour'`);
    github.heal();
    await opening;
    await temporal.workflow.getHandle(`write/${first.handle}/r`).result();

    const [pull] = github.artifacts(repo);
    await deliver(github.review(pull, { verdict: 'changes_requested', body: 'No.' }));
    expect(heardIn(await nextTurn(second))).toEqual([topicId, 'review changes_requested No.']);
    expect(await newsIn(sessionId)).toEqual(['Opened']);
  });

  test('that no agent can hear of raises an alert', async () => {
    const [agent, repo] = [await doorsill.addAgent(), newRepo()];
    const { topicId } = await issueOf(agent);
    github.pushBranch(repo, 'fix');
    const opening = await holding(db, 'LOCK forge_authored_artifacts', async (blocked) => {
      const call = agent.useTool('create_pull_request', { repo, head: 'fix', title: 'Fix' }, topicId);
      await blocked(1);
      await db.query(`UPDATE agents SET limits = '{}' WHERE id = $1`, [agent.id]);
      return { call };
    });
    const { url } = await opening.call;
    expect((await admin.listAlerts()).map(({ message }) => message)).toContainEqual(
      expect.stringContaining(`opened ${String(url)}, but no agent hears of it.`),
    );
  });

  test('belongs to the topic that links it, and not to one that watched it first', async () => {
    const [agent, pull] = [await doorsill.addAgent(), newPull()];
    const [watching, linking] = [await issueOf(agent), await issueOf(agent)];
    await agent.subscribe({ ...requestFor(pull), topicId: watching.topicId });
    expect(await link(agent, pull, linking.topicId)).toMatchObject({ topicId: linking.topicId });

    await deliver(github.merge(pull));
    expect(heardIn(await finishNext(agent))).toEqual([linking.topicId, 'state merged']);
    expect([await newsIn(watching.sessionId), await newsIn(linking.sessionId)]).toEqual([[], ['Opened', 'Merged']]);
    expect([await ownedBy(watching.topicId), await ownedBy(linking.topicId)]).toEqual([[], [nameOf(pull)]]);
  });

  test.each(['webhook', 'sweep'])('outlives its subscription, and its merge is told after a %s', async (way) => {
    const { agent, pull, topicId, sessionId, subscriptionId } = await linked();
    await agent.unsubscribe(subscriptionId);
    const webhooks = github.merge(pull);
    await (way === 'webhook' ? deliver(webhooks) : admin.reconcile());
    expect(await shows(sessionId, /^response: Merged/)).toBe('complete');
    expect((await admin.getContext(topicId)).pullRequests).toMatchObject([
      { name: nameOf(pull), subscriptionId: null, current: { state: 'merged' } },
    ]);
    expect(await agent.takeTurn()).toBeUndefined();
  });

  test("leaves behind what is parked in its reviewer's own topic", async () => {
    const { agent: author, pull, topicId } = await linked();
    const reviewer = await doorsill.addAgent();
    await reviewer.subscribe(requestFor(pull));
    await deliver(github.comment(pull, 'Poison.'));
    await finishNext(author);
    await park(reviewer);
    await author.handOff(topicId, reviewer.handle);
    await reviewer.handOff(topicId, author.handle);
    await finishNext(author);

    expect(await admin.reconcile()).toMatchObject({ catchUps: 0 });
    expect(await admin.listParked()).toMatchObject([{ agent: reviewer.handle }]);
  });

  test('stays when a guest that linked it first links it elsewhere', async () => {
    const [host, guest, pull] = [await doorsill.addAgent(), await doorsill.addAgent(), newPull()];
    const [{ topicId, sessionId }, elsewhere] = [await issueOf(host), await issueOf(guest)];
    await host.postMessage(topicId, `@${guest.handle} Help.`);
    await link(guest, pull, topicId);
    await link(host, pull, topicId);
    await link(guest, pull, elsewhere.topicId);
    await deliver(github.merge(pull));
    expect([await ownedBy(topicId), await newsIn(sessionId)]).toEqual([[nameOf(pull)], ['Opened', 'Merged']]);
  });

  test('is heard in a topic that subscribed to it later, once the two have parted', async () => {
    const { agent, pull, topicId } = await linked();
    const watching = await issueOf(agent);
    expect(await agent.subscribe({ ...requestFor(pull), topicId: watching.topicId })).toMatchObject({ topicId });
    await agent.handOff(topicId, (await doorsill.addAgent()).handle);
    await deliver(github.comment(pull, 'One.'));
    expect(heardIn(await finishNext(agent))).toEqual([watching.topicId, 'comment One.']);
  });

  test('can be one of several', async () => {
    const { agent, pull, topicId, sessionId } = await linked();
    const second = newPull();
    await link(agent, second, topicId);
    await deliver(github.merge(pull), github.merge(second));
    expect(await ownedBy(topicId)).toEqual([nameOf(second), nameOf(pull)]);
    expect(await newsIn(sessionId)).toEqual(['Opened', 'Opened', 'Merged', 'Merged']);
  });
});

describe('a link brings each earlier comment once', () => {
  test('after a subscription', async () => {
    const [agent, pull] = [await doorsill.addAgent(), newPull()];
    const { topicId } = await issueOf(agent);
    github.comment(pull, 'Before.');
    await agent.subscribe({ ...requestFor(pull), topicId });
    await deliver(github.comment(pull, 'Between.'));
    expect(gists(await finishNext(agent))).toEqual(['comment Between.']);
    await link(agent, pull, topicId);
    await link(agent, pull, topicId);
    expect(gists(await finishNext(agent))).toEqual(['comment Before.']);
    expect(await agent.takeTurn()).toBeUndefined();
  });

  test('after a link and an unsubscribe', async () => {
    const { agent, pull, topicId, subscriptionId } = await linked();
    await deliver(github.comment(pull, 'Heard.'));
    await finishNext(agent);
    await agent.unsubscribe(subscriptionId);
    await deliver(github.comment(pull, 'Missed.'));
    await link(agent, pull, topicId);
    expect(gists(await nextTurn(agent))).toEqual(['comment Missed.']);
  });

  test('after a hand-off, though a guest hears it for itself', async () => {
    const [first, second, guest] = [await doorsill.addAgent(), await doorsill.addAgent(), await doorsill.addAgent()];
    const [{ topicId }, pull] = [await issueOf(first), newPull()];
    github.comment(pull, 'Before.');
    await first.subscribe({ ...requestFor(pull), topicId });
    await deliver(github.comment(pull, 'Heard.'));
    await finishNext(first);
    await first.handOff(topicId, second.handle);
    await finishNext(second);
    await link(second, pull, topicId);
    expect(gists(await finishNext(second))).toEqual(['comment Before.']);

    await second.postMessage(topicId, `@${guest.handle} Take a look.`);
    await finishNext(guest);
    await link(guest, pull, topicId);
    expect(gists(await finishNext(guest))).toEqual(['comment Before.', 'comment Heard.']);
  });
});

test("the parent of a removed guest can work in the topic where it gets the guest's news", async () => {
  const [host, parent, pull] = [await doorsill.addAgent(), await doorsill.addAgent(), newPull()];
  const guest = await doorsill.addAgent(undefined, { role: 'peer', parent: parent.handle });
  const { topicId } = await issueOf(host);
  await host.postMessage(topicId, `@${guest.handle} Watch this.`);
  await guest.subscribe({ ...requestFor(pull), topicId });
  await finishNext(guest);
  await admin.removeAgent(guest.handle);

  await deliver(github.comment(pull, 'One.'));
  const turn = await nextTurn(parent);
  expect(heardIn(turn)).toEqual([topicId, 'comment One.']);
  expect(await parent.useTool('read_topic', {}, topicId)).toMatchObject({ topic: { id: topicId } });
  await complete(parent, turn);
});

describe('a race ends in success or a clear refusal', () => {
  const statusOf = (call) => call.then(() => 200).catch(({ status }) => status);

  test.each([
    ['subscribes', (agent) => agent.subscribe(requestFor(newPull()))],
    ['subscribes in a topic', (agent, topicId) => agent.subscribe({ ...requestFor(newPull()), topicId })],
    ['registers a branch', (agent, topicId) => agent.registerBranch(topicId, newRepo(), 'fix')],
  ])('when a guest is removed while it %s', async (_what, call) => {
    const [host, guest] = [await doorsill.addAgent(), await doorsill.addAgent()];
    const { topicId } = await issueOf(host);
    await host.postMessage(topicId, `@${guest.handle} Help.`);
    await finishNext(guest);
    const calls = await holding(db, 'SELECT pg_advisory_xact_lock_shared(7420)', async (blocked) => {
      const removal = statusOf(admin.removeAgent(guest.handle));
      await blocked(1);
      const racer = statusOf(call(guest, topicId));
      await blocked(2);
      return [removal, racer];
    });
    expect(await Promise.all(calls)).toEqual([200, 403]);
  });

  test('when a subscription leaves its agent during the first read', async () => {
    const [agent, heir] = [await doorsill.addAgent(), await doorsill.addAgent()];
    // The first read ends by writing this column, so the subscription goes at a known point.
    await db.query(`CREATE FUNCTION pass_on() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN NEW.agent_id = '${heir.id}'; RETURN NEW; END $$;
      CREATE TRIGGER pass_on BEFORE UPDATE OF delivered_revision ON agent_forge_subscriptions
        FOR EACH ROW WHEN (OLD.agent_id = '${agent.id}') EXECUTE FUNCTION pass_on()`);
    await expect(agent.subscribe(requestFor(newPull()))).rejects.toThrow(/was made, but is no longer yours/);
  });

  test.each([
    ['in a topic of the same name', false],
    ['in another topic', true],
  ])('when a topic is handed to an agent that is subscribing %s', async (_where, isElsewhere) => {
    const [giver, taker, pull] = [await doorsill.addAgent(), await doorsill.addAgent(), newPull()];
    const { topicId } = await giver.subscribe(requestFor(pull));
    const elsewhere = await person.startTopic(taker.handle, randomUUID(), 'Hello.');
    await finishNext(taker);
    // A new subscription checks its agent's row last, so this stops it just short of its commit.
    const calls = await holding(db, `SELECT FROM agents WHERE id = '${taker.id}' FOR UPDATE`, async (blocked) => {
      const subscribing = statusOf(
        taker.subscribe({ ...requestFor(pull), topicId: isElsewhere ? elsewhere.topicId : undefined }),
      );
      await blocked(1);
      const handing = statusOf(giver.handOff(topicId, taker.handle));
      await blocked(2);
      return [subscribing, handing];
    });
    expect(await Promise.all(calls)).toEqual([200, 200]);
    expect(await taker.listSubscriptions()).toHaveLength(1);
  });
});
