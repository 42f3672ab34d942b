import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { encodeCommands } from '../../src/writes/gateway/commands.js';
import { addSubmodule, hostedRemote, onlineGit } from '../support/gateway-scene.js';
import { commit, git } from '../support/git.js';
import { runnerScene } from '../support/runner-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { github, admin, url } = doorsill;
github.setAppPermissions({ contents: 'write' });
await doorsill.addAgent('supervisor');
afterEach(() => github.heal());

/** A topic with one repository and a branch there, and its token. */
async function gatewayScene(fields = {}) {
  const { agent, person, directory } = await runnerScene(
    doorsill,
    await doorsill.addAgent(undefined, { role: 'manager' }),
  );
  const shop = hostedRemote(doorsill, directory, fields);
  const start = async (repos = [shop.name]) =>
    (await person.startTopic(agent.handle, randomUUID(), 'Go.', undefined, { repos })).topicId;
  const topicId = await start();
  await agent.registerBranch(topicId, shop.name, 'doorsill/ours');
  const token = await agent.topicToken(topicId);
  doorsill.agentTokens.push(token);
  const remote = (name = shop.name, password = token) => `${url.replace('//', `//agent:${password}@`)}/git/${name}.git`;
  const work = join(directory, 'work');
  async function clone() {
    expect(await onlineGit(directory, 'clone', remote(), work)).toMatchObject({ ok: true });
    return commit(work, 'Work');
  }
  return {
    agent,
    person,
    directory,
    shop,
    start,
    topicId,
    token,
    remote,
    work,
    clone,
    push: (...words: string[]) => onlineGit(work, 'push', 'origin', ...words),
    list: (name?: string, password?: string) => onlineGit(directory, 'ls-remote', remote(name, password)),
    pushes: async () => (await person.listPushes(topicId)).map(({ ref, state }) => `${ref} ${state}`),
  };
}

const upstreamPushes = () => github.requests.filter(({ path }) => path.endsWith('/git-receive-pack')).length;

describe('promise 7: a topic pushes only to its own branches', () => {
  test('a clone and a push go through, under tokens for that repository and operation, and the topic shows the push', async () => {
    const { clone, push, shop, work, person, topicId, agent } = await gatewayScene();
    const issued = github.issuedTokens.length;
    await clone();
    // Past git's buffer, so that it is sent in chunks, after a trial request.
    writeFileSync(join(work, 'large'), randomBytes(3_000_000));
    git(work, 'add', 'large');
    const tip = commit(work, 'Large');
    expect(await push('HEAD:refs/heads/doorsill/ours')).toMatchObject({ ok: true });

    expect(git(shop.origin, 'rev-parse', 'doorsill/ours')).toBe(tip);
    expect(github.issuedTokens.slice(issued).map(github.scopeOf)).toEqual(
      ['read', 'write'].map((contents) => ({ permissions: { metadata: 'read', contents }, repositories: [shop.name] })),
    );
    expect(await person.listPushes(topicId)).toMatchObject([
      { agent: agent.handle, repo: shop.name, newSha: tip, state: 'accepted' },
    ]);
    expect((await person.listMessages(topicId)).at(-1)?.text).toMatch(
      new RegExp(`^@${agent.handle} pushed to ${shop.name}:\\n.*\\n\`doorsill/ours\` at ${tip.slice(0, 7)}\\n`),
    );
  });

  test('any other ref is refused in words that git prints, with the allowed one beside it, and nothing goes upstream', async () => {
    const { clone, push, shop, agent, start, pushes, work } = await gatewayScene();
    await agent.registerBranch(await start(), shop.name, 'doorsill/theirs');
    await clone();
    await push('HEAD:refs/heads/doorsill/ours');
    commit(work, 'More');
    const before = [shop.refs(), upstreamPushes()];

    const refused = {
      'HEAD:main': 'this is the default branch',
      'HEAD:refs/tags/v1': 'an agent pushes no tags',
      'HEAD:refs/heads/doorsill/theirs': "this is not one of the topic's branches",
      'HEAD:refs/notes/commits': 'an agent pushes only branches',
    };
    for (const [refspec, words] of Object.entries(refused)) {
      const { ok, said } = await push('HEAD:doorsill/ours', refspec);
      expect([ok, said]).toEqual([false, expect.stringContaining(`(Doorsill: ${words}`)]);
      expect(said).toMatch(
        /remote: Nothing was pushed. This topic pushes only to doorsill\/ours.[^]*another ref of this push was refused/,
      );
    }
    expect((await push(':doorsill/ours')).said).toContain('an agent deletes nothing');
    expect([shop.refs(), upstreamPushes()]).toEqual(before);
    expect(await pushes()).toContain('refs/heads/main refused');
  });

  test('a change to a workflow is refused with the reason, even if the App has been given that permission', async () => {
    github.setAppPermissions({ workflows: 'write' });
    const { clone, push, work, pushes } = await gatewayScene();
    await clone();
    commit(work, 'CI', { '.github/workflows/ci.yml': 'on: push\n' });
    const { said } = await push('HEAD:refs/heads/doorsill/ours');
    expect(said).toMatch(/remote: Doorsill never has GitHub's Workflows permission[^]*workflows\/ci.yml` without/);
    expect(await pushes()).toEqual(['refs/heads/doorsill/ours refused']);
  });
});

describe('a push that fails on the way', () => {
  test.each([
    ['an expired token', 'unauthorized', 'refused', /had expired. Try again/],
    ['an outage', 'unavailable', 'unconfirmed', /HTTP 502. Try again/],
    ['a connection that is cut after the push has arrived', 'cut', 'unconfirmed', /connection to GitHub failed/],
  ] as const)('at %s is recorded, and can be made again', async (_what, kind, state, words) => {
    const { clone, push, shop, pushes } = await gatewayScene();
    const tip = await clone();
    github.fail({ kind, route: 'POST /' + shop.name + '.git/git-receive-pack', times: 1 });
    expect(await push('HEAD:refs/heads/doorsill/ours')).toEqual({ ok: false, said: expect.stringMatching(words) });
    expect(await pushes()).toEqual([`refs/heads/doorsill/ours ${state}`]);

    expect(await push('HEAD:refs/heads/doorsill/ours')).toMatchObject({ ok: true });
    expect(git(shop.origin, 'rev-parse', 'doorsill/ours')).toBe(tip);
  });

  test('with its caller cut off in mid-pack changes nothing, and can be made again, under a new token if need be', async () => {
    const { clone, push, shop, token, pushes, person, topicId } = await gatewayScene();
    const [newSha, before, sent] = [await clone(), shop.refs(), upstreamPushes()];
    const updates = [{ ref: 'refs/heads/doorsill/ours', oldSha: '0'.repeat(40), newSha }];
    const cut = request(`${url}/git/${shop.name}.git/git-receive-pack`, { method: 'POST', auth: `agent:${token}` });
    cut.write(
      Buffer.concat([encodeCommands({ updates, shallows: [], capabilities: ['report-status'] }), Buffer.from('PACK')]),
    );
    // It has gone on before its end has come, so nothing waits for the whole pack.
    await expect.poll(upstreamPushes).toBe(sent + 1);
    await once(cut.destroy(), 'error');

    await expect.poll(async () => (await person.listMessages(topicId)).at(-1)?.text).toContain('was cut short');
    expect(shop.refs()).toBe(before);
    github.revokeTokens();
    expect(await push('HEAD:refs/heads/doorsill/ours')).toMatchObject({ ok: true });
    expect(await pushes()).toEqual(['accepted', 'unconfirmed'].map((state) => `refs/heads/doorsill/ours ${state}`));
  });
});

describe('a topic reads', () => {
  test("its repositories and their submodules, within its agent's limits, and pushes to no submodule", async () => {
    const { shop, directory, list, agent, clone, work, remote } = await gatewayScene();
    const [library, nested, secret] = [1, 2, 3].map(() => hostedRemote(doorsill, directory));
    const strangers = hostedRemote(doorsill, directory, { owner: 'stranger', private: false, installed: false });
    addSubmodule(library!, 'nested', nested!, `git@127.0.0.1:${nested!.name}.git`);
    addSubmodule(strangers, 'secret', secret!, secret!.url);
    addSubmodule(shop, 'library', library!, `../../${library!.name}`);
    addSubmodule(shop, 'strangers', strangers, strangers.url);

    for (const { name } of [shop, library!, nested!, strangers]) expect(await list(name)).toMatchObject({ ok: true });
    expect((await list(secret!.name)).said).toContain('remote: That submodule is not public');
    await clone();
    expect((await onlineGit(work, 'push', remote(library!.name), 'HEAD:refs/heads/x')).said).toContain(
      "is not one of this topic's",
    );
    await admin.limitAgent(agent.handle, { repos: [shop.name] });
    expect((await list(library!.name)).said).toContain('An admin has limited you');
  });

  test('no other repository, even one that its own branch names as a submodule', async () => {
    const { directory, list, clone, work, push } = await gatewayScene();
    const other = hostedRemote(doorsill, directory);
    await clone();
    commit(work, 'Reach out', { '.gitmodules': `[submodule "x"]\n\tpath = x\n\turl = ${other.url}\n` });
    expect(await push('HEAD:refs/heads/doorsill/ours')).toMatchObject({ ok: true });
    expect(await list(other.name)).toEqual({
      ok: false,
      said: expect.stringContaining(`remote: ${other.name} is not one of this topic's`),
    });
  });

  test("nothing with the agent's own token, a wrong one, or a path that git's smart HTTP does not have", async () => {
    const { list, agent, shop, token } = await gatewayScene();
    expect((await list(shop.name, agent.token)).said).toContain('takes only a topic token');
    expect((await list(shop.name, `${token}x`)).said).toContain('Authentication failed');
    const asked = github.requests.length;
    for (const path of ['HEAD', 'info/refs', 'objects/info/packs', 'info/lfs/locks']) {
      const { status } = await fetch(`${url}/git/${shop.name}.git/${path}`, {
        headers: { Authorization: `Bearer ${token}` },
      });
      expect([403, 404]).toContain(status);
    }
    expect(github.requests.length).toBe(asked);
  });

  test('nothing until the App may write contents', async () => {
    github.setAppPermissions({ contents: 'read' });
    const { list, shop, agent } = await gatewayScene();
    github.setAppPermissions({ contents: 'write' }, { accepted: false });
    expect((await list()).said).toContain('lacks "Contents: write"');
    expect(await agent.getGateway(shop.name)).toMatchObject({ isOpen: false });
    github.acceptPermissions(shop.name);
    expect([await list(), await agent.getGateway('acme/*')]).toMatchObject([
      { ok: true },
      { isOpen: true, hostUrl: github.webUrl },
    ]);
  });
});

describe('a topic token', () => {
  test('opens its own topic, and no other, and takes no turn', async () => {
    const { token, topicId, start, agent, person, shop } = await gatewayScene();
    const [holder, other] = [new DoorsillClient(url, token), await start()];
    const file = await person.uploadFile('notes.txt', new Blob(['Theirs']));
    await person.postMessage(other, `[notes](/api/v1/files/${file.id})`);
    const { number } = github.openPullRequest(shop.name).pullRequest;
    const theirs = await agent.useTool('link_pull_request', { repo: shop.name, number }, other);
    const turns = [await agent.takeTurn(5), await agent.takeTurn(5)];
    const turnOf = (id: string) => turns.find((turn) => turn?.topic.id === id)!.id;

    expect(await holder.useTool('post_message', { text: 'Here.' })).toMatchObject({ topicId });
    expect((await holder.listTopics()).map(({ id }) => id)).toEqual([topicId]);
    expect(await holder.useTool('list_subscriptions')).toEqual({ subscriptions: [] });
    await holder.reportUsage(turnOf(topicId), { costUsd: 1 });

    const elsewhere = [
      holder.getTopic(other),
      holder.listMessages(other),
      holder.postMessage(other, 'There.'),
      holder.listPushes(other),
      holder.downloadFile(file.id),
      holder.handOff(other, 'supervisor'),
      holder.reportUsage(turnOf(other), { costUsd: 1 }),
      holder.useTool('read_topic', {}, other),
      holder.useTool('unsubscribe', { subscriptionId: theirs.id }),
      ...Object.entries({
        read_topic: {},
        post_message: { text: 'There.' },
        ask: { questions: [{ text: 'Why?' }] },
        remind: { text: 'Later.', inMinutes: 5 },
        add_repository: { repo: shop.name },
        handoff: { to: 'supervisor' },
        subscribe: { repo: shop.name, number },
        subscribe_container: { repo: shop.name, kind: 'issue' },
        link_pull_request: { repo: shop.name, number },
      }).map(([name, input]) => holder.useTool(name, { ...input, topicId: other })),
    ];
    const forbidden = [
      holder.takeTurn(),
      holder.completeTurn(turnOf(topicId), 'Done.'),
      holder.topicToken(other),
      holder.registerBranch(topicId, shop.name, 'release'),
      holder.useTool('link_pull_request', { repo: shop.name, number }),
      holder.useTool('create_pull_request', { repo: shop.name, head: 'doorsill/theirs', title: 'Taken' }),
    ];
    const statuses = (calls: Promise<unknown>[]) =>
      Promise.all(
        calls.map((call) =>
          call.then(
            () => 200,
            ({ status }) => status,
          ),
        ),
      );
    expect(await Promise.all([statuses(elsewhere), statuses(forbidden)])).toEqual([
      elsewhere.map(() => 404),
      forbidden.map(() => 403),
    ]);
  });

  test("is the same when it is asked for again, and ends with a hand-off, a rotation or its agent's removal", async () => {
    const { token, topicId, agent, person } = await gatewayScene();
    const isGood = (one: string) =>
      new DoorsillClient(url, one).me().then(
        () => true,
        () => false,
      );
    expect([await agent.topicToken(topicId), await isGood(token)]).toEqual([token, true]);

    await person.handOff(topicId, 'supervisor');
    await expect(agent.topicToken(topicId)).rejects.toMatchObject({ status: 404 });
    await person.handOff(topicId, agent.handle);
    const second = await agent.topicToken(topicId);
    expect([await isGood(token), await isGood(second)]).toEqual([false, true]);

    const third = await new DoorsillClient(url, (await admin.rotateToken(agent.handle)).token).topicToken(topicId);
    expect([await isGood(second), await isGood(third)]).toEqual([false, true]);
    await admin.removeAgent(agent.handle);
    expect(await isGood(third)).toBe(false);
  });
});
