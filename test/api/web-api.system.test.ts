import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { routes } from '../../src/api/routes/index.js';
import { DoorsillClient } from '../../src/client/index.js';
import { signInSettings } from '../../src/demo/stand-in-settings.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { publicUrl } from '../support/deployment.js';
import { longLease, nextTurn } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';
import { Visitor } from '../support/visitor.js';

const doorsill = await idleDeployment(longLease);
const server = await doorsill.start('serve', signInSettings(doorsill.linear));
const { url, admin, db, linear } = doorsill;
const agent = await doorsill.addAgent('supervisor');

async function newMember() {
  const { handle, token } = await admin.addUser({ handle: `user-${randomUUID().slice(0, 8)}` });
  const visitor = new Visitor(url);
  await visitor.follow(await admin.makeSignInLink(handle));
  return { handle, visitor, client: new DoorsillClient(url, token) };
}

async function statusesOf(visitor: Visitor, wanted: typeof routes): Promise<number[]> {
  const calls = wanted.map(({ on }) => visitor.send(on.replace(' ', ' /api/v1').replace(/:\w+/g, randomUUID())));
  return [...new Set((await Promise.all(calls)).map(({ status }) => status))];
}

describe('access', () => {
  test('with no sign-in every route answers 401, and a member gets 403 from each admin route', async () => {
    expect(await statusesOf(new Visitor(url), routes)).toEqual([401]);
    const forAdmins = routes.filter(({ access }) => access === 'admin');
    expect(await statusesOf((await newMember()).visitor, forAdmins)).toEqual([403]);
  });

  test.each([
    [{ 'Sec-Fetch-Site': 'cross-site' }, 403],
    [{ 'Sec-Fetch-Site': 'same-site' }, 403],
    [{ Origin: 'https://other.example.com' }, 403],
    [{ Origin: 'null' }, 403],
    [{}, 403],
    [{ Origin: publicUrl }, 200],
  ])('a change asked for with a cookie and %j answers %i', async (from, status) => {
    const { visitor } = await newMember();
    const topic = { agent: 'supervisor', name: 'Origins', text: 'Hello.' };
    expect((await visitor.send('POST /api/v1/topics', topic, from)).status).toBe(status);
    expect((await visitor.send('POST /sign-in/link', { code: 'used' }, from)).status).toBe(status === 200 ? 401 : 403);
  });

  test('a page comes under a policy that allows nothing inline and nothing from elsewhere', async () => {
    const policy = (await fetch(`${url}/topics/any`)).headers.get('Content-Security-Policy');
    expect(policy).toMatch(/^default-src 'none';script-src 'self';.*img-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|data:|http|\*/);
  });
});

describe('a one-time link', () => {
  test('from user add signs in one of two who race for it, with a cookie that no script or plain http gets', async () => {
    const adding = doorsill.run(['user', 'add', 'carol'], { DOORSILL_URL: url });
    await adding.exited;
    const link = new RegExp(`${publicUrl}/sign-in#\\S+`).exec(adding.stderr)![0];
    const answers = await Promise.all([new Visitor(url).follow(link), new Visitor(url).follow(link)]);
    expect(answers.flatMap(({ headers }) => headers.getSetCookie())).toEqual([
      expect.stringMatching(/; HttpOnly; Secure; SameSite=Lax$/),
    ]);
  });

  test.each([
    ['has been replaced', (handle: string) => admin.makeSignInLink(handle)],
    ['has expired', () => db.query('UPDATE sign_in_links SET expires_at = now()')],
    ['is for a user who was signed out', (handle: string) => admin.signOutUser(handle)],
    ['is for a user who was removed', (handle: string) => admin.removeUser(handle)],
  ])('is refused if it %s', async (_name, spoil) => {
    const { handle } = await newMember();
    const link = await admin.makeSignInLink(handle);
    await spoil(handle);
    expect((await new Visitor(url).follow(link)).status).toBe(401);
  });
});

describe('a sign-in', () => {
  test('is seen and revoked by its owner, and not by another member, and its stream then ends', async () => {
    const [owner, other] = [await newMember(), await newMember()];
    const stream = await owner.visitor.send('GET /api/v1/changes');
    const [signIn, ...more] = await owner.client.listSignIns();
    expect([signIn?.user, more]).toEqual([owner.handle, []]);
    await expect(other.client.revokeSignIn(signIn!.id)).rejects.toMatchObject({ status: 404 });
    await owner.client.revokeSignIn(signIn!.id);
    expect(await stream.text()).toMatch(/^data: \[\]\n\n/);
    expect(await owner.visitor.me()).toBeUndefined();
  });

  test('follows its user: to admin, and to its end', async () => {
    const { handle, visitor } = await newMember();
    await admin.setAdmin(handle, true);
    expect(await visitor.me()).toMatchObject({ admin: true });
    await db.query('UPDATE sign_ins SET expires_at = now()');
    expect(await visitor.me()).toBeUndefined();
  });
});

describe('signing in with Linear', () => {
  test("admits a member as the same user each time, never as a namesake, and leaves the agent's token alone", async () => {
    await admin.addUser({ handle: 'dana', admin: true });
    for (const visitor of [new Visitor(url), new Visitor(url)]) {
      expect(await visitor.signInWithLinear({ name: 'Dana' }, '/topics/7')).toBe(`${publicUrl}/topics/7`);
      expect(await visitor.me()).toMatchObject({ handle: 'dana-2', admin: false });
    }
    expect(linear.issuedTokens).toHaveLength(1);
  });

  test.each([
    [{ membership: 'guest' }, 'outsider'],
    [{ membership: 'suspended' }, 'outsider'],
    [{ membership: 'of another workspace' }, 'outsider'],
    [{ cancel: 'yes' }, 'declined'],
  ])('turns away %j', async (form, problem) => {
    const visitor = new Visitor(url);
    expect(await visitor.signInWithLinear(form)).toBe(`${publicUrl}/?problem=${problem}`);
    expect(await visitor.me()).toBeUndefined();
  });

  test('turns away a member whom an admin removed', async () => {
    await new Visitor(url).signInWithLinear({ name: 'Eve' });
    await admin.removeUser('eve');
    expect(await new Visitor(url).signInWithLinear({ name: 'Eve' })).toBe(`${publicUrl}/?problem=removed`);
  });

  test('turns away a callback that another browser began', async () => {
    const [callback, other] = [await new Visitor(url).consent({}), new Visitor(url)];
    await other.consent({});
    for (const visitor of [other, new Visitor(url)]) {
      expect((await visitor.send(callback)).headers.get('Location')).toBe(`${publicUrl}/?problem=expired`);
    }
  });

  test('says so when Linear is down, and logs the cause', async () => {
    linear.fail({ kind: 'unavailable', times: 1 });
    expect(await new Visitor(url).signInWithLinear({})).toBe(`${publicUrl}/?problem=unavailable`);
    await expect.poll(() => server.stdout).toContain('Could not sign somebody in with Linear');
  });

  test.each(['//other.example.com', '.other.example.com', '@other.example.com', '/../x'])(
    'does not lead on to %s',
    async (next) => {
      expect(await new Visitor(url).signInWithLinear({}, next)).toBe(`${publicUrl}/`);
    },
  );

  test("is refused at boot with the agent's own app", () => {
    const { settings } = doorsill;
    const same = { LINEAR_SIGN_IN_CLIENT_ID: settings.LINEAR_OAUTH_CLIENT_ID, LINEAR_SIGN_IN_CLIENT_SECRET: 'secret' };
    expect(() => loadConfig({ ...settings, ...same })).toThrow(/must be a second OAuth app/);
  });
});

// After every sign-in with Linear, since it uses up the minute's callbacks.
test('the ways in refuse a large body, and a flood of callbacks', async () => {
  const body = JSON.stringify({ code: 'x'.repeat(1024) });
  const headers = { 'Content-Type': 'application/json' };
  const large = await fetch(`${url}/sign-in/link`, { method: 'POST', headers, body });
  expect([large.status, await large.text()]).toEqual([413, expect.stringContaining('limit of 1 KiB')]);

  // Enough to pass the limit even if a new minute begins among them.
  const callbacks = Array.from({ length: 241 }, () => fetch(`${url}/sign-in/linear/callback`, { redirect: 'manual' }));
  const places = (await Promise.all(callbacks)).map((answer) => answer.headers.get('Location'));
  expect(places).toContain(`${publicUrl}/?problem=unavailable`);
  await expect.poll(() => server.stdout).toContain('over the limit of 120 a minute');
});

describe('the workspace', () => {
  test("unread marks are each reader's own, leave out their own words and the past, and never move back", async () => {
    const [writer, reader] = [(await newMember()).client, (await newMember()).client];
    const { topicId } = await writer.startTopic('supervisor', 'Unread', 'One.');
    await agent.postMessage(topicId, 'Two.');
    const [one, two] = (await reader.listMessages(topicId)).map(({ position }) => position);
    const unread = async (client: DoorsillClient) => (await client.getTopic(topicId)).unread;
    expect(await Promise.all([writer, reader, (await newMember()).client].map(unread))).toEqual([
      { count: 1, from: two },
      { count: 2, from: one },
      { count: 0, from: null },
    ]);
    await reader.markRead(topicId, Number.MAX_SAFE_INTEGER);
    await reader.markRead(topicId, 0);
    await agent.postMessage(topicId, 'Three.');
    expect(await unread(reader)).toMatchObject({ count: 1 });
  });

  test('search finds words in any order and case, the last unfinished, and takes any text as text', async () => {
    await (
      await newMember()
    ).client.startTopic('supervisor', '100% Crème', "The O'Brien export times out in src/billing.ts.");
    expect(await admin.searchMessages('TIMES expo')).toMatchObject([{ topic: { name: '100% Crème' } }]);
    for (const part of ['billing', 'src/billing.ts']) expect(await admin.searchMessages(part)).toHaveLength(1);
    expect(await admin.listTopics({ search: '%' })).toMatchObject([{ name: '100% Crème' }]);
    for (const odd of ["'", '\\', 'x & !(', 'x\0:*', "a.com/b\\'"]) expect(await admin.searchMessages(odd)).toEqual([]);
  });

  test('an agent is offline, then online while it asks for work, then working, then offline again', async () => {
    const newcomer = await doorsill.addAgent();
    const status = async () => (await admin.listChannels()).find(({ name }) => name === newcomer.handle)?.agent.status;
    expect(await status()).toBe('offline');
    const waiting = nextTurn(newcomer);
    await expect.poll(status).toBe('online');
    await (await newMember()).client.startTopic(newcomer.handle, 'Work', 'Go.');
    const turn = await waiting;
    expect(await status()).toBe('working');
    await newcomer.completeTurn(turn.id);
    await db.query(`UPDATE agent_sightings SET seen_at = now() - interval '1 minute'`);
    expect(await status()).toBe('offline');
  });

  test('a stream ends when its server stops hearing Postgres, since it could then miss a change', async () => {
    const stream = await (await newMember()).visitor.send('GET /api/v1/changes');
    await db.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN wake_ups'`,
    );
    expect(await stream.text()).toMatch(/^data: /);
  });

  test('an open stream does not keep its server from stopping', async () => {
    const stream = await (await newMember()).visitor.send('GET /api/v1/changes');
    expect(await Promise.all([server.stop(), stream.text()])).toEqual([0, expect.stringMatching(/^data: /)]);
  });
});
