import { randomBytes, randomUUID } from 'node:crypto';
import { afterEach, expect, test } from 'vitest';
import { DoorsillClient, fileMarkdown } from '../../src/client/index.js';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { png } from '../support/pictures.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { linear, github, admin, db } = doorsill;
await doorsill.addAgent('supervisor');
const { delegate, followUp, answersIn } = turnScenes(doorsill);
const { deliver, complete } = forgeScenes(doorsill);
const { token } = await admin.addUser({ handle: 'ada' });
const person = new DoorsillClient(doorsill.url, token);
const newManager = () => doorsill.addAgent(undefined, { role: 'manager' });
const bytesOf = async (client, { id }) => Buffer.from(await (await client.downloadFile(id)).arrayBuffer());
const downloads = () => linear.requests.filter(({ operation }) => operation === 'download').length;

afterEach(() => linear.heal());

test("an issue's files come with its first turn, typed by their bytes, and each is fetched once", async () => {
  const [agent, stranger] = [await newManager(), await newManager()];
  const log = randomBytes(600_000).toString('hex');
  const [shot, fake] = [linear.uploadFile(png, 'text/plain'), linear.uploadFile(Buffer.from(log), 'image/png')];
  // Its first token is refused, as after 30 days.
  await delegate('Warm up.');
  linear.revokeTokens();
  const { sessionId } = await delegate(`![shot](${shot}) [log.png](<${fake}>)`, agent);
  const turn = await nextTurn(agent);
  expect(turn.files).toMatchObject([
    { name: 'shot', mediaType: 'image/png', size: png.length },
    { name: 'log.png', mediaType: 'application/octet-stream', size: log.length },
  ]);
  expect([await bytesOf(agent, turn.files[0]), String(await bytesOf(person, turn.files[1]))]).toEqual([png, log]);
  await expect(stranger.downloadFile(turn.files[0].id)).rejects.toMatchObject({ status: 404 });

  const before = downloads();
  await followUp(sessionId, `Again: ${shot}`);
  expect((await agent.takeItems(turn.id, { waitSeconds: 60 })).files).toEqual([turn.files[0]]);
  expect(downloads()).toBe(before);
  await admin.handOff(turn.topic.id, stranger.handle);
  expect((await nextTurn(stranger)).files).toEqual(turn.files);
});

test('a file that cannot be fetched is named to the agent with the cause', async () => {
  const agent = await newManager();
  const good = Array.from({ length: 8 }, () => linear.uploadFile(png, 'image/png'));
  const links = [
    `[gone](${good[0].replace(/[^/]+$/, randomUUID())})`,
    `[elsewhere](${good[0].replace(linear.url, github.webUrl)})`,
    `[large](${linear.uploadFile(Buffer.alloc(25 * 2 ** 20 + 1), 'video/mp4')})`,
  ];
  await delegate([...links, ...good].join('\n'), agent);
  const { prompt, files } = await nextTurn(agent);
  expect(files).toHaveLength(7);
  for (const line of [/"gone".*HTTP 404/, /"elsewhere".*own hosts/, /"large".*limit of 25 MB/, /limit of 10 files/])
    expect(prompt).toMatch(line);
});

test.each(['hang', 'cut'])(
  'a host that answers with a %s does not hold up the prompt, and the file follows',
  async (kind) => {
    const agent = await newManager();
    linear.fail({ kind, operation: 'download' });
    const before = downloads();
    const { sessionId } = await delegate(`![shot](${linear.uploadFile(png, 'image/png')})`, agent);
    await expect.poll(downloads).toBeGreaterThan(before);
    await db.query(`UPDATE file_transfers SET awaited_until = awaited_until - interval '4.5 seconds'`);
    const first = await nextTurn(agent);
    expect([first.files, first.prompt]).toEqual([
      [],
      expect.stringMatching(/"shot".*(will follow|could not be fetched)/),
    ]);
    await complete(agent, first);

    linear.heal();
    const second = await nextTurn(agent);
    expect(await bytesOf(agent, second.files[0])).toEqual(png);
    await agent.completeTurn(second.id, 'Now I see it.');
    expect((await answersIn(sessionId, second)).at(-1).body).toBe('Now I see it.');
  },
);

test("a private repository's images are fetched from a comment, a review and a line of code", async () => {
  const agent = await newManager();
  const repo = github.createRepository({ name: 'private', private: true });
  const { pullRequest } = github.openPullRequest(repo);
  await agent.subscribe({ provider: 'github', repo: repo.fullName, kind: 'pull_request', number: pullRequest.number });
  const image = () => `<img alt="Image" src="${github.uploadFile(repo, png, 'image/png')}" />`;
  const log = github.uploadFile(repo, Buffer.from('Log'), 'text/plain', 'out.log');
  await deliver(github.comment(pullRequest, `${image()} [out.log](${log})`));
  await deliver(
    github.review(pullRequest, {
      verdict: 'commented',
      body: image(),
      comments: [{ path: 'a.ts', line: 1, body: image() }],
    }),
  );
  const { topicId } = (await agent.listSubscriptions())[0];
  await expect
    .poll(async () => (await agent.listFiles(topicId)).map(({ mediaType, failure }) => mediaType ?? failure))
    .toEqual(['image/png', 'GitHub answered HTTP 404.', 'image/png', 'image/png']);
  const [file] = (await nextTurn(agent)).files;
  expect(await bytesOf(agent, file)).toEqual(png);

  // A guest does not hear another agent's notifications.
  const guest = await newManager();
  await person.postMessage(topicId, `@${guest.handle} Look.`);
  expect(await guest.listFiles(topicId)).toEqual([]);
  await expect(guest.downloadFile(file.id)).rejects.toMatchObject({ status: 404 });
});

test("a stranger's files are withheld with their text", async () => {
  const agent = await newManager();
  const repo = github.createRepository({ name: 'public', private: false });
  const { pullRequest } = github.openPullRequest(repo);
  await agent.subscribe({ provider: 'github', repo: repo.fullName, kind: 'pull_request', number: pullRequest.number });
  const file = (name) => `[${name}](${github.uploadFile(repo, Buffer.from(name), 'text/plain', name)})`;
  await deliver(
    github.comment(pullRequest, file('theirs'), { by: 'stranger' }),
    github.comment(pullRequest, file('ours')),
  );
  const { files, topic } = await nextTurn(agent);
  expect([files, await agent.listFiles(topic.id)]).toMatchObject([[{ name: 'ours' }], [{ name: 'ours' }]]);
});

test("a reply's files show in Linear, and one that Linear refuses becomes a link to Doorsill", async () => {
  const agent = await newManager();
  const { sessionId } = await delegate('Show me.', agent);
  async function replyWith(name, bytes) {
    const turn = await nextTurn(agent);
    await agent.completeTurn(turn.id, fileMarkdown(await agent.uploadFile(name, new Blob([bytes]))));
    return (await answersIn(sessionId, turn)).at(-1).body;
  }
  const large = Buffer.concat([png, randomBytes(1_300_000)]);
  linear.fail({ kind: 'unavailable', operation: 'upload', times: 1 });
  const [, url] = /^!\[after\.png\]\((.*)\)$/.exec(await replyWith('after.png', large));
  expect([linear.uploadAt(url).bytes.equals(large), linear.uploadAt(url).contentType]).toEqual([true, 'image/png']);

  linear.fail({ kind: 'refuse', operation: 'fileUpload' });
  await followUp(sessionId, 'Another.');
  expect(await replyWith('b.png', png)).toMatch(
    /^\[b\.png\]\(https:\/\/doorsill\.example\.com\/api\/v1\/files\/[\w-]+\)$/,
  );
});

test("a person's upload reaches the agent by its link, and no link brings another's file", async () => {
  const [agent, other] = [await newManager(), await newManager()];
  const page = await person.uploadFile('ré"sumé.html', new Blob(['<script>alert(1)</script>'], { type: 'text/html' }));
  const empty = await person.uploadFile('empty', new Blob([]));
  await expect(agent.downloadFile(page.id)).rejects.toMatchObject({ status: 404 });
  await person.startTopic(agent.handle, 'Page', fileMarkdown(page) + fileMarkdown(empty));
  expect((await nextTurn(agent)).files).toEqual([page, empty]);
  const { headers } = await agent.downloadFile(page.id);
  expect([headers.get('Content-Type'), headers.get('Content-Disposition')]).toEqual([
    'application/octet-stream',
    expect.stringMatching(/^attachment;/),
  ]);

  const { topicId } = await person.startTopic(other.handle, 'Borrow', 'Go.');
  await other.postMessage(topicId, fileMarkdown(page));
  expect(await other.listFiles(topicId)).toEqual([]);
  await expect(other.uploadFile(page.name, new Blob(['x']), { id: page.id })).rejects.toMatchObject({ status: 409 });
});

test.each([
  ['size=26214401', 0, /size: It is over the limit of 25 MB/],
  ['size=5', 6, /goes past the size/],
  ['size=300000', 7, /must end at a multiple/],
])('an upload with %s and %i bytes is refused', async (query, bytes, detail) => {
  const request = { method: 'PUT', headers: { Authorization: `Bearer ${token}` }, body: Buffer.alloc(bytes) };
  const response = await fetch(`${doorsill.url}/api/v1/files/${randomUUID()}?name=a&${query}`, request);
  expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringMatching(detail)]);
});

test('files that a topic already has do not count against the limit of a later prompt', async () => {
  const agent = await newManager();
  const links = Array.from({ length: 11 }, () => linear.uploadFile(png, 'image/png'));
  const { sessionId } = await delegate(links.slice(0, 10).join(' '), agent);
  await complete(agent, await nextTurn(agent));
  await followUp(sessionId, links.join(' '));
  expect((await nextTurn(agent)).files).toHaveLength(11);
});

test('a file that comes after a hand-off reaches the new agent, and an upload that hangs does not hold up a stop', async () => {
  const [agent, next] = [await newManager(), await newManager()];
  linear.fail({ kind: 'unavailable', operation: 'download' });
  const { sessionId } = await delegate(linear.uploadFile(png, 'image/png'), agent);
  await admin.handOff((await nextTurn(agent)).topic.id, next.handle);
  await complete(next, await nextTurn(next));
  linear.heal();
  const { id, files, topic } = await nextTurn(next);
  expect(files).toHaveLength(1);

  linear.fail({ kind: 'hang', operation: 'upload' });
  await next.completeTurn(id, fileMarkdown(await next.uploadFile('a.png', new Blob([png]))));
  await followUp(sessionId, 'More.');
  await admin.stopTopic(topic.id);
  await expect
    .poll(() => linear.session(sessionId).activities.at(-1).content.body, { timeout: 30_000 })
    .toMatch(/^Stopped/);
});
