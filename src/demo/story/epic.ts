import type { ArtifactView } from '../../stand-ins/github/stand-in.js';
import type { Issue } from '../../stand-ins/linear/stand-in.js';
import { epicParts } from '../lines.js';
import { mergeAsBob } from './pull-request.js';
import { activitySince, type Story, textOf } from './sights.js';

export async function runEpic(story: Story): Promise<void> {
  const { narrator, linear, admin } = story;
  narrator.chapter('An epic');
  const parent = linear.createIssue({ title: 'Show prices on labels', labels: ['Epic', 'Shop'] });
  const add = (fields: { title: string }): Issue => linear.createIssue({ ...fields, parent, labels: ['Shop'] });
  const [first, last] = [[add(epicParts.tax), add(epicParts.euros)], add(epicParts.label)];
  for (const blocker of first) linear.relate(blocker, 'blocks', last);
  await admin.setRoute({ kind: 'label', name: 'Shop', to: 'storefront' });
  const webhook = linear.delegate(parent, { by: 'Alice' });
  await story.fromLinear([webhook.issueWebhook, webhook]);
  narrator.did(
    `Alice delegates ${parent.identifier}: ${parent.title}. It has the label Epic, and three sub-issues.`,
    `Its graph is at ${story.url}/epics/${parent.identifier}`,
  );

  const pulls = await seePulls(story, first, 'Two start at once, each in its own topic and worktree. CI passes.');
  await narrator.sees(
    'The third has not started.',
    async () => {
      const { issues } = await admin.getEpic(parent.identifier);
      return (
        linear.sessionIds(last).length === 0 && issues.find(({ id, state }) => id === last.id && state === 'blocked')
      );
    },
    ({ identifier, reason }) => `${identifier}: ${reason}`,
  );
  for (const pull of pulls) await mergeAsBob(story, pull);
  narrator.did('Bob merges both.');

  for (const pull of await seePulls(story, [last], 'The third starts by itself, and builds on their code. CI passes.'))
    await mergeAsBob(story, pull);
  narrator.did('Bob merges that too.');
  await narrator.sees(
    "The parent's session ends with one summary.",
    () => activitySince({ linear, sessionId: webhook.sessionId }, 'response', 'The epic has ended'),
    (summary) => textOf(summary).replace(/\n+/g, '\n').replaceAll('`', ''),
  );
}

/** Each issue has a pull request, whose tests have passed. */
function seePulls(
  { narrator, github, repository, ciRuns }: Story,
  issues: Issue[],
  claim: string,
): Promise<ArtifactView[]> {
  return narrator.sees(
    claim,
    () => {
      const pulls = github.artifacts(repository.name).filter(({ title }) => issues.some((one) => one.title === title));
      const hasPassed = ({ headSha }: ArtifactView): boolean =>
        ciRuns.some(({ sha, passed }) => passed && sha === headSha);
      return pulls.length === issues.length && pulls.every(hasPassed) && pulls;
    },
    (pulls) => pulls.map(({ repo, number, title }) => `${repo}#${number}: ${title}`).join('\n'),
  );
}
