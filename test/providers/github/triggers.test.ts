import { afterAll, expect, test } from 'vitest';
import { mentionsApp } from '../../../src/providers/github/mentions.js';
import { threadComment } from '../../../src/providers/github/thread-comment.js';
import { findTrigger } from '../../../src/providers/github/triggers.js';
import { stamp } from '../../../src/providers/stamp.js';
import { startGitHubStandIn } from '../../../src/stand-ins/github/stand-in.js';

const github = await startGitHubStandIn();
afterAll(github.close);
const repo = github.createRepository();
const { issue } = github.openIssue(repo, { body: '@doorsill look' });
const on = { triggers: ['mentions', 'label'], triggerLabel: 'agent', slug: () => 'doorsill' };

const triggersOf = (webhooks, settings = on) =>
  webhooks.flatMap(({ event, body }) => findTrigger(`${event}.${body.action}`, body, settings)?.prompt ?? []);

test.each([
  ['a comment', () => github.comment(issue, 'Please, @doorsill.'), ['follow-up']],
  ['the name that GitHub shows', () => github.comment(issue, '@doorsill[bot] stop'), ['stop']],
  ['a new pull request', () => github.openPullRequest(repo, { body: '@doorsill review' }).webhooks, ['follow-up']],
  ['the label', () => github.label(issue, 'Agent'), ['delegation']],
  ['another label', () => github.label(issue, 'bug'), []],
  ['its removal', () => github.unlabel(issue, 'Agent'), []],
  ['an edit', () => github.edit(issue, { body: '@doorsill now' }), []],
  ['a transfer', () => github.transferIssue(github.openIssue(repo, { body: '@doorsill go' }).issue, repo).webhooks, []],
  ['a bot', () => github.comment(issue, '@doorsill go', { by: 'helper[bot]' }), []],
  ['a deleted account', () => github.comment(issue, '@doorsill go', { by: null }), []],
  ['our own write', () => github.comment(issue, stamp('@doorsill go', 'ada', crypto.randomUUID())), []],
  ['someone else', () => github.comment(issue, '@doorsill-reviewer, @doorsill/team, me@doorsill'), []],
])('what %s asks for', (_name, act, roles) => {
  expect(triggersOf(act()).map(({ role }) => role)).toEqual(roles);
});

test('each trigger is turned on by itself, and until the name is known any mention is passed on', () => {
  const both = [...github.comment(issue, '@doorsill go'), ...github.label(issue, 'agent')];
  const roles = (triggers) => triggersOf(both, { ...on, triggers }).map(({ role }) => role);
  expect([roles([]), roles(['mentions']), roles(['label'])]).toEqual([[], ['follow-up'], ['delegation']]);
  expect(triggersOf(github.comment(issue, '@bob'), { ...on, slug: () => undefined })).toHaveLength(1);
});

test('an issue that is opened with both a mention and the label asks once', () => {
  const { issue: opened, webhooks } = github.openIssue(repo, { body: '@doorsill go' });
  const keys = triggersOf([...webhooks, ...github.label(opened, 'agent')]).map(({ key }) => key);
  expect(keys).toEqual([keys[0], keys[0]]);
});

test.each([
  ['**@doorsill** go', true],
  ['- [ ] ask @DOORSILL', true],
  ['> Earlier\n\n@doorsill go', true],
  ['> @doorsill go', false],
  ['> Earlier\n@doorsill go', false],
  ['- > @doorsill go', false],
  ['`@doorsill`', false],
  ['    @doorsill go', false],
  ['~~~\n@doorsill\n~~~', false],
  ['<!-- Ask @doorsill for help -->', false],
  ['Type <code>@doorsill</code>', false],
  ['https://example.com/@doorsill', false],
])('%j addresses the App: %s', (text, isMention) => {
  expect(mentionsApp(text, 'doorsill')).toBe(isMention);
});

test('an answer that GitHub would refuse for its length is cut, and keeps its link', () => {
  const comment = threadComment({ kind: 'answer', body: 'a'.repeat(70_000) }, { slug: 'x', topicUrl: 'https://t' });
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/The rest is in Doorsill\.\n\n\[Open in Doorsill\]\(https:\/\/t\)$/);
});
