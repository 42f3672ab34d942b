import { epicParts, lines } from '../lines.js';
import { answerReview, askFirst, fixCheck, openPullRequest, plan, pullRequestIn } from './change-slugs.js';
import { buildPart, parts } from './price-labels.js';
import type { Work } from './work.js';

/** Resolves with the turn's reply. */
type Scene = (work: Work, prompt: string) => Promise<string>;

const unscripted = 'I am a scripted agent, and my script has no answer to this. A real agent would take it from here.';

/** A turn can hold several items, so the most pressing cue comes first. */
const scenes: [cue: string, scene: Scene][] = [
  ['You are @supervisor', handOff],
  [lines.longRequest, (work) => work.run('node', 'scripts/slow-job.js')],
  [lines.followUp, listCommits],
  [lines.reviewComment, answerReview],
  ['checks failed on commit', fixCheck],
  [lines.answer, openPullRequest],
  [lines.description, askFirst],
  ...parts.map((part): [string, Scene] => [epicParts[part].description, (work) => buildPart(work, part)]),
  ['It was merged', wrapUp],
  ['New message:', async () => unscripted],
  ['handed this topic to you', async () => unscripted],
  ['A review ', acknowledgeReview],
  ['All checks pass', async () => 'CI passes. The pull request is ready for review.'],
];

export function play(work: Work, prompt: string): Promise<string> {
  const [, scene] = scenes.find(([cue]) => prompt.includes(cue)) ?? [];
  return scene?.(work, prompt) ?? work.think('Nothing here needs me.').then(() => '');
}

async function handOff(work: Work): Promise<string> {
  await work.think('Nobody owns this issue yet. I will see who could.');
  await work.tool('list_agents');
  await work.think('It is about the shop, which @storefront looks after.');
  await work.tool('handoff', { to: 'storefront' });
  return '';
}

async function wrapUp(work: Work, prompt: string): Promise<string> {
  if (parts.some((part) => prompt.includes(epicParts[part].title))) return 'It is merged.';
  await work.plan(plan, plan.length);
  return 'It is merged. "Crème Brûlée" is now at /creme-brulee.';
}

async function listCommits(work: Work): Promise<string> {
  await work.think('The commits of my branch tell it best.');
  return `These commits:\n${await work.run('git', 'log', '--reverse', '--min-parents=1', '--format=- %h %s')}`;
}

async function acknowledgeReview(work: Work, prompt: string): Promise<string> {
  await work.tool('create_comment', { ...pullRequestIn(prompt), body: `I heard your review. ${unscripted}` });
  return 'I answered the review on GitHub.';
}
