// The scenes in which the agent works on the story's issue.
import { lines } from '../lines.js';
import type { Work } from './work.js';

export const plan = ['Find how links are made', 'Agree what & becomes', 'Change it, with a test', 'Get it merged'];

const [source, test] = ['src/slug.js', 'test/accents.test.js'];

const accentsTest = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

test('accents are dropped', () => assert.equal(slug('Crème Brûlée'), 'creme-brulee'));
test('& is spelt out', () => assert.equal(slug('Salt & Pepper'), 'salt-and-pepper'));
`;

export async function askFirst(work: Work): Promise<string> {
  await work.read(source);
  await work.think('Whatever is not a-z or a digit becomes a dash. That loses & too, and that is not mine to decide.');
  await work.plan(plan, 1);
  const text = 'Links also lose the & in "Salt & Pepper". What should it become?';
  await work.tool('ask', { questions: [{ text, options: [lines.answer, 'Leave it out'] }] });
  return '';
}

export async function openPullRequest(work: Work): Promise<string> {
  await work.plan(plan, 2);
  await work.think('Decomposing a name splits each accent from its letter. Then the accents can go.');
  await addSteps(work, '.toLowerCase', [".normalize('NFKD')", ".replace(/\\p{M}/gu, '')", ".replaceAll('&', ' and ')"]);
  await work.edit(test, () => accentsTest);
  // Only its own test, which leaves CI something to find.
  await work.run('node', test);
  await push(work, 'Drop accents from links, and spell out &');
  await work.tool('create_pull_request', { title: 'Keep accented letters in links', body: 'Fixes ENG-1.' });
  await work.plan(plan, 3);
  return 'Links now keep accented letters and spell out &. I will see the pull request through CI and review.';
}

export async function fixCheck(work: Work, prompt: string): Promise<string> {
  await work.tool('read_check_log', { repo: pullRequestIn(prompt).repo, checkId: /\(id (\d+)\)/.exec(prompt)?.[1] });
  await work.think('NFKD also turns ™ into TM, which moves a published link. NFD splits off accents and no more.');
  await work.edit(source, (text) => text.replace('NFKD', 'NFD'));
  await work.run('node', 'test/published-links.test.js');
  await push(work, 'Leave ™ out of links, as before');
  return 'CI caught my change moving a published link. I have pushed a fix.';
}

export async function answerReview(work: Work, prompt: string): Promise<string> {
  await work.think('Bob is right: ß is a letter of its own, so it does not decompose.');
  await addSteps(work, '.replace(/[^a-z', [".replaceAll('ß', 'ss')"]);
  await work.edit(test, (text) => `${text}test('ß is ss', () => assert.equal(slug('Weißbier'), 'weissbier'));\n`);
  await work.run('node', test);
  const commit = await push(work, 'Spell ß as ss in links');
  const replyTo = /id="(inline\/\d+)"/.exec(prompt)?.[1];
  await work.tool('create_comment', { ...pullRequestIn(prompt), replyTo, body: `Done in ${commit}, with a test.` });
  return 'Bob asked for ß to be spelt ss. I have pushed that and answered him.';
}

function addSteps(work: Work, before: string, steps: string[]): Promise<void> {
  return work.edit(source, (text) => text.replace(before, () => [...steps, before].join('\n    ')));
}

export async function push(work: Work, message: string): Promise<string> {
  await work.run('git', 'add', '--all');
  await work.run('git', 'commit', '-m', message);
  await work.run('git', 'push', '-u', 'origin', 'HEAD');
  return work.run('git', 'rev-parse', '--short', 'HEAD');
}

export function pullRequestIn(prompt: string): { repo?: string; number?: string } {
  return { .../pull request (?<repo>\S+)#(?<number>\d+):/.exec(prompt)?.groups };
}
