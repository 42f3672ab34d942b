import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, expect, inject, onTestFinished, test, vi } from 'vitest';
import { addAgent } from '../../src/accounts/add-agent.js';
import type { Dependencies } from '../../src/activities/dependencies.js';
import { createForgeWriteActivities } from '../../src/activities/forge-write.js';
import { createMetrics } from '../../src/platform/metrics.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { openAdapters } from '../../src/wiring/adapters.js';
import { stamp } from '../../src/providers/stamp.js';
import { startGitHubStandIn } from '../../src/stand-ins/github/stand-in.js';
import { claimAttempt, getWrite, markAttempted, recordWrite } from '../../src/writes/writes.js';
import { githubSubjects } from '../support/forge-subjects.js';
import { holding } from '../support/held-locks.js';
import { copyTemplate } from '../support/scratch-database.js';

// The write's activity alone, so that a test chooses when each attempt comes.
const ignore = () => {};
const [github, databaseUrl] = await Promise.all([
  startGitHubStandIn(),
  copyTemplate(inject('services').postgresUrl, inject('template')),
]);
const db = openDatabase(databaseUrl, ignore);
afterAll(() => Promise.all([db.end(), github.close()]));
const { forges } = await openAdapters(
  loadConfig({ GITHUB_API_URL: github.url, GITHUB_PAT: github.credentials.pat }),
  ignore,
);
const dependencies = { db, forges, log: pino({ enabled: false }), metrics: createMetrics() };
const activities = createForgeWriteActivities(dependencies as Dependencies);
const agent = await addAgent(db, { handle: 'writer', role: 'manager' });

async function newWrite() {
  const issue = githubSubjects(github).newIssue();
  const on = { artifactId: issue.id, kind: issue.kind, number: issue.number };
  const request = { provider: 'github', make: 'comment', repo: issue.repo, on, body: 'Once.' } as const;
  const id = await recordWrite(db, agent.id, randomUUID(), undefined, request);
  return {
    id,
    issue,
    authors: () => github.artifact(issue).comments.map(({ author }) => author),
    setAttempt: (offset: string) =>
      db.query('UPDATE forge_writes SET attempted_at = now() + $2::interval WHERE id = $1', [id, offset]),
  };
}

async function afterOneAttempt(kind: 'unavailable' | 'secondary-limit' | 'cut') {
  const write = await newWrite();
  github.fail({ kind, route: 'POST /repos', times: 1 });
  await expect(activities.performWrite(write.id)).rejects.toThrow(/GitHub/);
  return write;
}

test.each([
  ['first attempts', null],
  ['attempts after one of unknown outcome', '-12 seconds'],
])('of two %s that overlap, one writes', async (_, offset) => {
  const { id, authors, setAttempt } = await newWrite();
  if (offset) await setAttempt(offset);
  const [ended] = await holding(db, `SELECT FROM forge_writes WHERE id = '${id}' FOR UPDATE`, async (blocked) => {
    const both = Promise.allSettled([activities.performWrite(id), activities.performWrite(id)]);
    await blocked(2);
    return [both];
  });
  await ended;
  await activities.performWrite(id);
  expect(authors()).toEqual([github.logins.pat]);
});

test('an attempt that Postgres held up past its claim makes no call, since the next may have begun', async () => {
  const { id, authors, setAttempt } = await newWrite();
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const [ended] = await holding(db, `SELECT FROM forge_writes WHERE id = '${id}' FOR UPDATE`, async (blocked) => {
    const attempt = activities.performWrite(id).catch((error: Error) => error.message);
    await blocked(1);
    vi.advanceTimersByTime(5001);
    return [attempt];
  });
  expect(await ended).toMatch(/too slow/);
  expect(authors()).toEqual([]);
  await setAttempt('-12 seconds');
  await activities.performWrite(id);
  expect(authors()).toEqual([github.logins.pat]);
});

test('an attempt that fails late leaves the claim of a later one alone', async () => {
  const { id, setAttempt } = await newWrite();
  const late = await claimAttempt(db, await getWrite(db, id), 5000);
  await setAttempt('1 minute');
  await markAttempted(db, id, late!, false);
  await expect(activities.performWrite(id)).rejects.toThrow(/too soon/);
});

test('a pull request that an overlapping attempt has just opened is not said to have existed', async () => {
  const { repo } = githubSubjects(github).newPull();
  github.pushBranch(repo, 'overlap');
  const { id: placeId } = await forges.open.github!.writer.locatePlace(repo);
  const where = { repo, placeId, head: 'overlap', base: 'main', draft: false };
  const request = { provider: 'github', make: 'pull_request', title: 'Once', body: '', ...where } as const;
  const id = await recordWrite(db, agent.id, randomUUID(), undefined, request);
  const first = await activities.performWrite(id);
  await db.query('UPDATE forge_writes SET attempted_at = NULL, result = NULL WHERE id = $1', [id]);
  expect(await activities.performWrite(id)).toEqual(first);
});

test('a read that fails before the call claims nothing, so the next attempt does not wait', async () => {
  const pull = githubSubjects(github).newPull();
  const on = { artifactId: pull.id, kind: pull.kind, number: pull.number };
  const request = { provider: 'github', make: 'comment', repo: pull.repo, on, body: 'Once.', replyTo: '1' } as const;
  const id = await recordWrite(db, agent.id, randomUUID(), undefined, request);
  github.fail({ kind: 'unavailable', route: 'GET /repos', times: 1 });
  await expect(activities.performWrite(id)).rejects.toThrow(/GitHub/);
  await expect(activities.performWrite(id)).rejects.toThrow(/^replyTo: It is no inline comment/);
});

test('a call of unknown outcome is not made again until GitHub has had time to show it', async () => {
  const { id, authors, setAttempt } = await afterOneAttempt('unavailable');
  await expect(activities.performWrite(id)).rejects.toThrow(/too soon/);
  expect(authors()).toEqual([]);
  await setAttempt('-12 seconds');
  await activities.performWrite(id);
  await activities.performWrite(id);
  expect(authors()).toEqual([github.logins.pat]);
});

test.each(['secondary-limit', 'cut'] as const)('after %s the next attempt finishes it, with no wait', async (kind) => {
  const { id, authors } = await afterOneAttempt(kind);
  await activities.performWrite(id);
  expect(authors()).toEqual([github.logins.pat]);
});

test("someone else's comment with the write's marker is not taken for the write", async () => {
  const { id, issue, authors, setAttempt } = await afterOneAttempt('unavailable');
  github.comment(issue, stamp('Once.', 'writer', id), { by: 'mallory' });
  await setAttempt('-12 seconds');
  await activities.performWrite(id);
  expect(authors()).toEqual(['mallory', github.logins.pat]);
});
