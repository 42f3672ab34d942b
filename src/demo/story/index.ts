import type { Narrator } from '../narrator.js';
import type { Stage } from '../stage.js';
import { delegate, planAndAsk } from './delegation.js';
import { runEpic } from './epic.js';
import { followUp, stop } from './follow-up.js';
import { showLinearSession } from './linear-session.js';
import { failCheck, loseReview, merge, openPullRequest } from './pull-request.js';

/** Resolves only if every step was seen to happen. */
export async function tellStory(stage: Stage, narrator: Narrator): Promise<void> {
  const began = performance.now();
  const story = await delegate(stage, narrator);
  await planAndAsk(story);
  const pull = await openPullRequest(story);
  await failCheck(story);
  await loseReview(story, pull);
  await merge(story, pull);
  await followUp(story);
  await stop(story);

  const { screen, stepsSeen } = narrator;
  showLinearSession(screen, stage.linear, story);
  await runEpic(story);
  screen.write('');
  const seconds = Math.round((performance.now() - began) / 1000);
  screen.write(`All ${stepsSeen} steps were seen to happen, in ${seconds} s.`, { style: ['bold', 'green'] });
}
