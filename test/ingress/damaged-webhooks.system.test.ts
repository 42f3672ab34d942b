import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { allIn, type AnyWebhook, githubSubjects, inline, requestFor } from '../support/forge-subjects.js';
import { linearStory } from '../support/linear-story.js';
import { mutationsOf } from '../support/mutations.js';
import { turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment({ LINEAR_TRIGGERS: 'sessions,comments' });
const { github, linear } = doorsill;
const { ended, answer, seen } = linearStory(doorsill);

test('damaged webhooks, signed and about watched things, wedge no workflow and block no other work', async () => {
  const [supervisor, bystander] = [await doorsill.addAgent(), await doorsill.addAgent()];
  const pull = githubSubjects(github).newPull();
  const issue = linear.createIssue();
  for (const subject of [pull, issue, allIn(pull.repo, 'issue')]) await supervisor.subscribe(requestFor(subject));
  const created = linear.delegate(issue);
  const real: AnyWebhook[] = [
    created,
    linear.prompt(created.sessionId, 'More.'),
    linear.prompt(created.sessionId, '', { signal: 'stop' }),
    linear.comment(issue, 'A comment.'),
    linear.updateIssue(issue, { title: 'New' }),
    ...github.comment(pull, 'A comment.'),
    ...github.review(pull, { body: 'A review.', comments: [inline('Here.')] }),
    ...github.label(pull, 'bug'),
    ...github.openIssue(pull.repo).webhooks,
  ];
  const damaged = real.flatMap((webhook) =>
    fc
      .sample(mutationsOf(webhook.body), { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 10) })
      .map((body) => ({ ...webhook, body, deliveryId: randomUUID() })),
  );

  const outcomes = await pLimit(4).map(damaged, async (webhook) => {
    const { status, text } = await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
    return text.includes('accepted') ? ended(webhook.deliveryId) : String(status || text);
  });
  expect(outcomes.filter((outcome) => !['COMPLETED', 'FAILED', '200', '400'].includes(outcome))).toEqual([]);
  expect(outcomes).toEqual(expect.arrayContaining(['COMPLETED', '400']));

  // Whatever got through can be rendered and acknowledged.
  for (let turn; (turn = await supervisor.takeTurn());) await supervisor.completeTurn(turn.id);
  const { sessionId } = await turnScenes(doorsill).delegate('Ordinary work.', bystander);
  await answer(bystander);
  expect(await seen(sessionId)).toMatchObject({ status: 'complete' });
});
