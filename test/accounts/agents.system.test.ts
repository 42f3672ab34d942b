import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { wakeTurn } from '../../src/turns/start-turn.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { admin, db, linear } = doorsill;
const { answersIn, delegate, deliver, failedAttemptsOf, followUp, inboxOf, issueOwnedBy, outcomeOf, ownerOf } =
  turnScenes(doorsill);
const supervisor = await doorsill.addAgent('supervisor');

const entryOf = async (handle: string) => (await admin.listAgents()).find((agent) => agent.handle === handle);
const refusal = (status: number, detail: RegExp) => ({ status, message: expect.stringMatching(detail) });

describe('the tree', () => {
  test('an agent is a Manager under the supervisor, unless it is given another role or parent', async () => {
    const manager = await doorsill.addAgent();
    const peer = await doorsill.addAgent(undefined, { role: 'peer', parent: manager.handle });
    expect(await entryOf('supervisor')).toMatchObject({ role: 'manager', parent: null });
    expect(await entryOf(manager.handle)).toMatchObject({ role: 'manager', parent: 'supervisor' });
    expect(await entryOf(peer.handle)).toMatchObject({ role: 'peer', parent: manager.handle });
    expect(new Set([supervisor, manager, peer].map((agent) => agent.homeChannelId)).size).toBe(3);
  });

  test('a Manager cannot report to a peer', async () => {
    const peer = await doorsill.addAgent(undefined, { role: 'peer' });
    await expect(doorsill.addAgent(undefined, { parent: peer.handle })).rejects.toMatchObject(refusal(400, /^parent:/));
  });

  test.each(['linear', 'doorsill', '@Linear'])('%s is reserved, and is no agent', async (handle) => {
    await expect(admin.addAgent({ handle })).rejects.toMatchObject(refusal(400, /^handle: .*reserved/));
    await expect(admin.addAgent({ handle: 'child', parent: handle })).rejects.toMatchObject(refusal(400, /^parent:/));
    await expect(admin.rotateToken(handle)).rejects.toMatchObject({ status: 404 });
    await expect(admin.removeAgent(handle)).rejects.toMatchObject({ status: 404 });
  });

  test('a handle is taken in any letter case, and of callers who want it at once, one gets it', async () => {
    const results = await Promise.allSettled(['twin', 'Twin', '@TWIN'].map((handle) => doorsill.addAgent(handle)));
    const refused = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
    expect(refused).toMatchObject([refusal(409, /^handle: twin is taken/), refusal(409, /^handle: twin is taken/)]);
  });
});

describe('tokens', () => {
  test('the database holds the hash of a token, and the token nowhere', async () => {
    const { id, token } = await doorsill.addAgent();
    const { rows } = await db.query('SELECT sha256 FROM tokens WHERE account_id = $1', [id]);
    expect(rows).toEqual([{ sha256: createHash('sha256').update(token).digest() }]);
    const dump = await db.query(`SELECT schema_to_xml('public', true, false, '')::text AS text`);
    expect(dump.rows[0].text).toContain(id);
    expect(dump.rows[0].text).not.toContain(token);
  });

  test('a rotation ends the old token at once, and the new one finishes the open turn', async () => {
    const agent = await doorsill.addAgent();
    const { sessionId } = await delegate('Work.', agent);
    const turn = await nextTurn(agent);
    const { token } = await admin.rotateToken(agent.handle);
    doorsill.agentTokens.push(token);

    await expect(agent.completeTurn(turn.id, 'Old.')).rejects.toMatchObject({ status: 401 });
    await new DoorsillClient(doorsill.url, token).completeTurn(turn.id, 'New.');
    expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'New.' }]);
  });

  test('a turn that expires after a rotation costs no attempt, and a later one does', async () => {
    const agent = await doorsill.addAgent();
    await delegate('Work.', agent);
    async function expire(turn) {
      await db.query('UPDATE turns SET lease_expires_at = now() WHERE id = $1', [turn.id]);
      await wakeTurn(doorsill.temporal, { turnId: turn.id, topicId: turn.topic.id });
      expect(await outcomeOf(turn)).toBe('expired');
      return failedAttemptsOf(agent);
    }
    const first = await nextTurn(agent);
    const { token } = await admin.rotateToken(agent.handle);
    doorsill.agentTokens.push(token);

    expect(await expire(first)).toBe(0);
    expect(await expire(await nextTurn(new DoorsillClient(doorsill.url, token)))).toBe(1);
  });
});

describe('removal', () => {
  const removalNote = expect.stringContaining('was removed');

  async function family() {
    const parent = await doorsill.addAgent();
    return { parent, leaver: await doorsill.addAgent(undefined, { parent: parent.handle }) };
  }

  test("the parent gets the topic, the open turn's items and the pending ones, and answers Linear", async () => {
    const { parent, leaver } = await family();
    const { sessionId } = await delegate('First.', leaver);
    const cutShort = await nextTurn(leaver);
    await followUp(sessionId, 'Second.');
    await admin.removeAgent(leaver.handle);

    await expect(leaver.completeTurn(cutShort.id, 'Too late.')).rejects.toMatchObject({ status: 401 });
    const turn = await nextTurn(parent);
    expect(turn).toMatchObject({ attempt: 1, topic: { ...cutShort.topic, channelId: parent.homeChannelId } });
    expect(texts(turn)).toEqual([removalNote, 'First.', 'Second.']);
    await parent.completeTurn(turn.id, 'Done.');
    expect(await answersIn(sessionId, cutShort, turn)).toEqual([{ type: 'response', body: 'Done.' }]);
  });

  test('the parent gets a parked item afresh', async () => {
    const { parent, leaver } = await family();
    await delegate('Hard.', leaver);
    await db.query(`UPDATE inbox_items SET state = 'parked', failed_attempts = 5 WHERE agent_id = $1`, [leaver.id]);
    await admin.removeAgent(leaver.handle);
    expect(await nextTurn(parent)).toMatchObject({ attempt: 1, items: [{}, { message: { text: 'Hard.' } }] });
  });

  test('the parent gets the owned issues and the children', async () => {
    const { parent, leaver } = await family();
    const child = await doorsill.addAgent(undefined, { role: 'peer', parent: leaver.handle });
    const [own, childs] = [await issueOwnedBy(leaver), await issueOwnedBy(child)];
    await admin.removeAgent(leaver.handle);

    expect(await entryOf(leaver.handle)).toBeUndefined();
    expect(await entryOf(child.handle)).toMatchObject({ parent: parent.handle });
    expect([await ownerOf(own), await ownerOf(childs)]).toEqual([parent.handle, child.handle]);
    for (const issue of [own, childs]) await deliver(linear.delegate(issue));
    expect(await inboxOf(parent)).toMatchObject({ pending: 2 });
  });

  test("a topic is renamed, not merged, when the parent's channel has one of its name", async () => {
    const { parent, leaver } = await family();
    await delegate('Mine.', parent);
    const { topic } = await nextTurn(parent);
    await delegate('Theirs.', leaver);
    await db.query('UPDATE topics SET name = lower($2) WHERE channel_id = $1', [leaver.homeChannelId, topic.name]);
    await admin.removeAgent(leaver.handle);

    const inherited = await nextTurn(parent);
    expect(inherited.topic.name).toBe(`${topic.name.toLowerCase()} (2)`);
    expect(texts(inherited)).toEqual([removalNote, 'Theirs.']);
  });

  test('the handle is free again, and its next holder inherits nothing', async () => {
    const { leaver } = await family();
    await delegate('Work.', leaver);
    await admin.removeAgent(leaver.handle);
    const successor = await doorsill.addAgent(leaver.handle);
    expect(await successor.takeTurn()).toBeUndefined();
    await expect(leaver.takeTurn()).rejects.toMatchObject({ status: 401 });
  });

  test('a supervisor that others rely on is not removed, and keeps its open turn', async () => {
    await delegate('Unowned.');
    const turn = await nextTurn(supervisor);
    await expect(admin.removeAgent('supervisor')).rejects.toMatchObject(refusal(409, /rotate its token/));
    expect(await supervisor.heartbeat(turn.id)).toEqual({ cancelled: false });
  });
});
