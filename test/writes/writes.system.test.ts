import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { examineWrites } from '../../src/operations/doctor/writes.js';
import { gists, notificationsOf } from '../support/forge-scenes.js';
import { allIn, inline } from '../support/forge-subjects.js';
import { refusal } from '../support/people.js';
import { connectMcp } from '../support/tool-clients.js';
import { longLease, nextTurn } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';
import { on, writeScenes } from '../support/write-scenes.js';

const doorsill = await idleDeployment(longLease);
const { github, linear } = doorsill;
const { appId, privateKey } = github.credentials.reviewer;
const secondApp = { GITHUB_REVIEW_APP_ID: appId, GITHUB_REVIEW_APP_PRIVATE_KEY: privateKey };
await (await doorsill.start('start', secondApp)).logged('Sweep ended');
const { newRepo, newPull, newIssue, deliver, watch, echoed, waitingFor, artifactsOwnedBy } = writeScenes(doorsill);
afterEach(() => [github, linear].forEach((standIn) => standIn.heal()));

const stamped = (agent: { handle: string }, body: string) =>
  expect.stringMatching(`^<!-- doorsill:write:[0-9a-f-]{36} -->\n\`written by @${agent.handle}\`\n\n${body}$`);

function pushed() {
  const repo = newRepo();
  github.pushBranch(repo, 'fix');
  return { repo, head: 'fix', title: 'Faster' };
}

// First, since later tests leave work behind that makes requests of its own.
describe('a write to what its agent watches', () => {
  test('costs GitHub at most four requests, with its webhooks', async () => {
    const [agent, pull, issue] = [await doorsill.addAgent(), newPull(), newIssue()];
    github.review(pull, { comments: Array.from({ length: 101 }, () => inline('Why?')) });
    const replyTo = github.artifact(pull).inlineComments[100]!.id;
    await watch(pull, agent);
    await watch(issue, agent);
    const writes: [string, object][] = [
      ['create_comment', on(issue)],
      ['create_comment', on(pull)],
      ['create_comment', { ...on(pull), replyTo }],
      ['create_review', { ...on(pull), verdict: 'comment', comments: [inline('A nit.')] }],
    ];
    async function costs(): Promise<number[]> {
      const counts = [];
      for (const [name, input] of writes) {
        const before = github.requests.length;
        await echoed(() => agent.useTool(name, { ...input, body: 'Again.' }));
        counts.push(github.requests.length - before);
      }
      return counts;
    }
    // The first round mints tokens, and learns who the Apps are.
    await costs();
    expect(await costs()).toEqual([2, 2, 3, 2]);
  });

  test("is refused if its old name now leads outside the agent's limits", async () => {
    const issue = newIssue();
    const { agent } = await watch(issue);
    await doorsill.admin.limitAgent(agent.handle, { repos: [issue.repo] });
    github.rename(issue.repo, `${issue.repo.split('/')[1]}-secret`);
    const comment = agent.useTool('create_comment', { ...on(issue), body: 'Hello.' });
    await expect(comment).rejects.toMatchObject(refusal(403, /-secret/));
  });
});

describe('a write', () => {
  test('to GitHub is stamped, owned and subscribed, and is its own workflow', async () => {
    const [agent, repo] = [await doorsill.addAgent(), newRepo()];
    const made = await agent.useTool('create_issue', { repo, title: 'Slow', body: 'Very.', requestId: 'one' });
    const [issue] = github.artifacts(repo);
    expect(issue).toMatchObject({ url: made.url, author: github.logins.app, body: stamped(agent, 'Very.') });
    expect(await doorsill.temporal.workflow.getHandle(`write/${agent.handle}/one`).result()).toMatchObject({
      url: made.url,
    });
    expect(await artifactsOwnedBy(agent)).toBe(1);
    await deliver(github.comment(issue!, 'Agreed.'));
    expect(notificationsOf(await nextTurn(agent))).toMatchObject([{ subscriptionId: made.subscriptionId }]);
  });

  test('to Linear is stamped, and a later delegation of the issue goes to its author', async () => {
    await doorsill.addAgent();
    const [agent, project] = [await doorsill.addAgent(), linear.createProject('Speed')];
    const { url } = await agent.useTool('create_issue', {
      repo: 'ENG',
      title: 'Slow',
      body: 'Very.',
      project: project.id,
    });
    const issue = linear.issues().find(({ number }) => String(url).includes(`ENG-${number}/`))!;
    expect(issue).toMatchObject({
      description: `\`written by @${agent.handle}\`\n\nVery.`,
      project: { id: project.id },
    });
    await deliver(linear.delegate(issue, { promptContext: 'Mend it.' }));
    expect((await nextTurn(agent)).prompt).toContain('Mend it.');
  });

  test('is made once by calls that race with one request ID, which cannot serve for another write', async () => {
    const [agent, issue] = [await doorsill.addAgent(), newIssue()];
    const comment = (body: string) => agent.useTool('create_comment', { ...on(issue), body, requestId: 'same' });
    const [first, ...others] = await Promise.all([comment('Once.'), comment('Once.'), comment('Once.')]);
    expect([...others, await comment('Once.')]).toEqual([first, first, first]);
    await expect(comment('Other.')).rejects.toMatchObject(refusal(409, /^requestId/));
    expect(github.artifact(issue).comments).toHaveLength(1);
    expect(await artifactsOwnedBy(agent)).toBe(0);
  });

  test('of each kind is found, and not made again, when its answer is lost', async () => {
    const [agent, wanted, ticket] = [await doorsill.addAgent(), pushed(), linear.createIssue()];
    const pull = newPull({}, wanted.repo);
    github.review(pull, { comments: [inline('Why?')] });
    const replyTo = github.artifact(pull).inlineComments[0]!.id;
    github.fail({ kind: 'fail-after-write' });
    linear.fail({ kind: 'fail-after-write', operation: 'commentCreate', times: 1 });
    await Promise.all([
      agent.useTool('create_issue', { repo: pull.repo, title: 'Slow' }),
      agent.useTool('create_pull_request', wanted),
      agent.useTool('create_comment', { ...on(pull), body: 'Seen.' }),
      agent.useTool('create_comment', { ...on(pull), body: 'Because.', replyTo }),
      agent.useTool('create_review', { ...on(pull), verdict: 'approve' }),
      agent.useTool('create_comment', { repo: ticket.url, body: 'Seen.' }),
    ]);
    expect(github.artifacts(pull.repo)).toHaveLength(3);
    expect(github.artifact(pull)).toMatchObject({ comments: [{}], inlineComments: [{}, {}] });
    expect(github.artifact(pull).reviews.filter(({ state }) => state === 'approved')).toHaveLength(1);
    expect(linear.comments(ticket)).toHaveLength(1);
    expect(await artifactsOwnedBy(agent)).toBe(2);
  });

  test('that GitHub refuses says what to do, owns nothing, and can be repeated once that is done', async () => {
    const [agent, repo] = [await doorsill.addAgent(), newRepo()];
    const open = () => agent.useTool('create_pull_request', { repo, head: 'fix', title: 'Faster', requestId: 'pr' });
    await expect(open()).rejects.toMatchObject(refusal(400, /Push the head branch first/));
    expect(await artifactsOwnedBy(agent)).toBe(0);
    github.pushBranch(repo, 'fix');
    expect(await open()).toMatchObject({ number: 1, kind: 'pull_request' });
  });
});

describe('with a budget of 50 writes an hour, and so 8 a minute, in two processes', () => {
  const urls: string[] = [];
  beforeAll(async () => {
    const servers = [1, 2].map(() => doorsill.run(['serve'], { GITHUB_WRITES_PER_HOUR: '50' }));
    for (const server of servers) urls.push(String((await server.logged('Doorsill is ready')).url));
    return () => Promise.all(servers.map((server) => server.stop('SIGKILL')));
  });
  const pass = (time: string) =>
    doorsill.db.query('UPDATE forge_writes SET counted_at = counted_at - $1::interval', [time]);
  beforeEach(() => pass('2 hours'));

  async function commenter() {
    const issue = newIssue();
    const { agent } = await watch(issue);
    const comment = (n: number) =>
      new DoorsillClient(urls[n % 2]!, agent.token).useTool('create_comment', {
        ...on(issue),
        body: 'Again.',
        requestId: `comment-${n}`,
      });
    return { agent, issue, comment, made: () => github.artifact(issue).comments.length };
  }

  test('an agent in a loop gets half and is told when to go on, while a repeat and another agent get through', async () => {
    const [loop, other] = [await commenter(), await commenter()];
    const outcomes = await Promise.allSettled(Array.from({ length: 12 }, (_, n) => loop.comment(n)));
    const [taken, refused] = (['fulfilled', 'rejected'] as const).map((wanted) =>
      outcomes.findIndex(({ status }) => status === wanted),
    );
    expect(loop.made()).toBe(4);

    // Earlier tests may still have reads under way.
    const requests = () => github.requests.filter(({ path }) => path.includes(loop.issue.repo)).length;
    const before = requests();
    await expect(loop.comment(refused!)).rejects.toMatchObject({
      ...refusal(429, /^Nothing was written.*again in \d+ seconds/),
      retryAfterSeconds: expect.toSatisfy((seconds) => seconds >= 1 && seconds <= 60),
    });
    const mcp = await connectMcp({ url: urls[0]!, token: loop.agent.token });
    expect(
      await mcp.callTool({ name: 'create_issue', arguments: { repo: loop.issue.repo, title: 'More' } }),
    ).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/again in \d+ seconds/) }] });
    expect(requests()).toBe(before);

    await loop.comment(taken!);
    await other.comment(0);
    await pass('1 minute');
    await loop.comment(refused!);
    expect([loop.made(), other.made(), await doorsill.admin.listAlerts()]).toEqual([5, 1, []]);
  });

  test('a spent share of the hour raises an alert and shows in doctor, and a refused write spends none', async () => {
    const { agent, issue, comment } = await commenter();
    await doorsill.db.query(
      `INSERT INTO forge_writes (agent_id, request_id, request, counted_at)
       SELECT $1, n, '{"provider": "github"}', now() - interval '20 minutes' FROM generate_series(1, 24) n`,
      [agent.id],
    );
    const unpushed = agent.useTool('create_pull_request', { repo: issue.repo, head: 'none', title: 'Faster' });
    await expect(unpushed).rejects.toMatchObject({ status: 400 });
    await comment(0);
    await expect(comment(1)).rejects.toMatchObject(refusal(429, /again in 40 minutes: use remind/));
    expect(await doorsill.admin.listAlerts()).toMatchObject([{ id: `github-writes-${agent.handle}` }]);
    expect(await examineWrites(doorsill.db, { github: 50, linear: 1000 })).toMatchObject({
      status: 'warning',
      detail: expect.stringMatching(`25 of 50 to GitHub.*@${agent.handle}.*40 minutes`),
    });
  });

  test('writes that GitHub has yet to take count until they are made', async () => {
    const { comment, made } = await commenter();
    const before = github.requests.length;
    github.fail({ kind: 'secondary-limit', route: 'POST /repos' });
    const held = [0, 1, 2, 3].map(comment);
    await expect
      .poll(() => github.requests.slice(before).filter(({ status }) => status === 429).length)
      .toBeGreaterThan(8);
    await pass('5 minutes');
    await expect(comment(4)).rejects.toMatchObject({ status: 429 });
    github.heal();
    await Promise.all(held);
    expect(made()).toBe(4);
  });
});

describe('a pull request', () => {
  test('that is open with the same head and base is returned, and a closed one or a fork is not', async () => {
    const [agent, wanted] = [await doorsill.addAgent(), pushed()];
    newPull({ branch: 'fix', fork: true, by: 'mallory' }, wanted.repo);
    const open = newPull({ branch: 'fix' }, wanted.repo);
    expect(await agent.useTool('create_pull_request', wanted)).toMatchObject({ number: open.number, existed: true });
    github.closeArtifact(open);
    expect(await agent.useTool('create_pull_request', wanted)).toMatchObject({ number: open.number + 1 });
  });

  test('that several writes ask for at once is returned to them all', async () => {
    const [agent, wanted] = [await doorsill.addAgent(), pushed()];
    const titles = ['One', 'Two', 'Three', 'Four'];
    const made = await Promise.all(titles.map((title) => agent.useTool('create_pull_request', { ...wanted, title })));
    expect(made.map(({ number }) => number)).toEqual([1, 1, 1, 1]);
  });

  test("that Doorsill opened is approved by the second App, under the reviewing agent's name", async () => {
    const [author, reviewer, wanted] = [await doorsill.addAgent(), await doorsill.addAgent(), pushed()];
    const { url } = await author.useTool('create_pull_request', wanted);
    const review = { repo: url, verdict: 'approve', body: 'Good.', comments: [inline('A nit.')] };
    await echoed(() => reviewer.useTool('create_review', review));
    expect(github.artifacts(wanted.repo)).toMatchObject([
      { author: github.logins.app, reviews: [{ author: github.logins.reviewer, state: 'approved' }] },
    ]);
    expect([await waitingFor(author), await waitingFor(reviewer)]).toEqual([2, 0]);
    const heard = notificationsOf(await nextTurn(author)).map(({ comment }) => `${comment?.author} ${comment?.body}`);
    expect(heard.sort()).toEqual([`${reviewer.handle} A nit.`, `${reviewer.handle} Good.`]);
  });

  test('is not approved by the agent that opened or linked it, which may still comment', async () => {
    const [author, helper, wanted] = [await doorsill.addAgent(), await doorsill.addAgent(), pushed()];
    const { url: repo, subscriptionId } = await author.useTool('create_pull_request', wanted);
    await author.useTool('unsubscribe', { subscriptionId });
    await helper.useTool('link_pull_request', { repo });
    for (const agent of [author, helper]) {
      const approval = agent.useTool('create_review', { repo, verdict: 'approve' });
      await expect(approval).rejects.toMatchObject({ status: 403, message: expect.stringContaining('your own') });
    }
    await author.useTool('create_review', { repo, verdict: 'comment', body: 'Start here.' });
    expect(github.artifacts(wanted.repo)).toMatchObject([{ reviews: [{ state: 'commented' }] }]);
  });
});

describe('a reply', () => {
  test('goes under the first comment of its inline thread, whichever comment of the thread it names', async () => {
    const [agent, pull] = [await doorsill.addAgent(), newPull()];
    github.review(pull, { comments: [inline('Why?')] });
    github.replyInline(pull, 'Well?');
    const [first, second] = github.artifact(pull).inlineComments;
    await agent.useTool('create_comment', { ...on(pull), body: 'Because.', replyTo: `inline/${second!.id}` });
    expect(github.artifact(pull).inlineComments[2]).toMatchObject({ body: stamped(agent, 'Because.') });
    const sent = github.requests.findLast(({ path }) => path.endsWith('/replies'));
    expect(sent?.path).toBe(`/repos/${pull.repo}/pulls/1/comments/${first!.id}/replies`);
  });

  test('to what is in no inline thread is refused, with what to do instead', async () => {
    const [agent, pull] = [await doorsill.addAgent(), newPull()];
    github.comment(pull, 'Why?');
    const replyTo = github.artifact(pull).comments[0]!.id;
    const reply = agent.useTool('create_comment', { ...on(pull), body: 'Because.', replyTo });
    await expect(reply).rejects.toMatchObject(refusal(400, /^replyTo: .*Leave it out/));
  });

  test('on Linear joins the thread of the comment that it names', async () => {
    const [agent, issue] = [await doorsill.addAgent(), linear.createIssue()];
    linear.comment(issue, 'Why?');
    const parent = linear.comments(issue)[0]!.id;
    linear.comment(issue, 'Well?', { parent });
    await agent.useTool('create_comment', {
      repo: issue.url,
      body: 'Because.',
      replyTo: linear.comments(issue)[1]!.id,
    });
    expect(linear.comments(issue)[2]).toMatchObject({ parentId: parent, body: expect.stringMatching(/Because\.$/) });
  });
});

describe('stamps', () => {
  describe.each([
    ['GitHub', newIssue],
    ['Linear', linear.createIssue],
  ])('on %s', (_provider, create) => {
    test.each(['webhook', 'sweep'])('an agent does not hear its own comment by %s, and another does', async (way) => {
      const issue = create();
      const [writer, other] = [await watch(issue), await watch(issue)];
      const comment = () => writer.agent.useTool('create_comment', { repo: issue.url, body: 'Done.' });
      await (way === 'webhook' ? echoed(comment) : comment().then(() => doorsill.admin.reconcile()));
      expect(notificationsOf(await nextTurn(other.agent))).toMatchObject([
        { comment: { author: writer.agent.handle, body: 'Done.' } },
      ]);
      expect(await waitingFor(writer.agent)).toBe(0);
      await expect.poll(writer.delivered).toBe(await writer.revision());
    });
  });

  test('an agent is not told that its own pull request was opened, and always of its checks', async () => {
    const wanted = pushed();
    const [writer, other] = [
      await watch(allIn(wanted.repo, 'pull_request')),
      await watch(allIn(wanted.repo, 'pull_request')),
    ];
    await echoed(() => writer.agent.useTool('create_pull_request', wanted));
    expect(notificationsOf(await nextTurn(other.agent))).toMatchObject([{ comment: { author: writer.agent.handle } }]);
    await deliver(github.runChecks({ repo: wanted.repo, number: 1 }, [{ name: 'unit' }]));
    expect(await waitingFor(writer.agent)).toBe(1);
    expect(gists(await nextTurn(writer.agent))).toEqual(['checks success']);
  });

  test("a copy of a real stamp changes nothing, from a person, a bot, another agent or Linear's editor", async () => {
    const [issue, ticket, forger] = [newIssue(), linear.createIssue(), await doorsill.addAgent()];
    const { agent } = await watch(issue);
    await agent.useTool('subscribe', { repo: ticket.url });
    await echoed(() => agent.useTool('create_comment', { ...on(issue), body: 'Mine.' }));
    const copy = github.artifact(issue).comments[0]!.body;

    await deliver(github.comment(issue, copy), github.comment(issue, copy, { by: 'other[bot]' }));
    await echoed(() => forger.useTool('create_comment', { ...on(issue), body: copy }));
    await deliver(linear.comment(ticket, copy, { by: 'Mallory' }));
    const heard = [await nextTurn(agent), await nextTurn(agent)].flatMap(notificationsOf);
    expect(heard.map(({ comment }) => comment?.author)).toEqual(['alice', 'other[bot]', forger.handle, 'Mallory']);
  });
});
