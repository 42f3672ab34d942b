import { lines } from '../lines.js';
import type { Narrator } from '../narrator.js';
import type { Stage } from '../stage.js';
import { activitySince, type Story, textOf } from './sights.js';

export async function delegate(stage: Stage, narrator: Narrator): Promise<Story> {
  const { linear, admin } = stage;
  narrator.chapter('An issue is delegated');
  const issue = linear.createIssue({ title: lines.title, description: lines.description });
  const webhook = linear.delegate(issue, { by: 'Alice' });
  const { sessionId } = webhook;
  await stage.fromLinear([webhook.issueWebhook, webhook]);
  narrator.did(`In Linear, Alice delegates ${issue.identifier}: ${issue.title}.`, lines.description);

  await narrator.sees(
    'Doorsill answers with a thought.',
    () => activitySince({ linear, sessionId }, 'thought'),
    textOf,
  );
  await narrator.sees(
    'It links the session to the conversation.',
    () => linear.session(sessionId).externalUrls[0],
    ({ label }) => label,
  );
  const topic = await narrator.sees(
    'Nobody owns the issue, so @supervisor gets it, and hands it off.',
    async () => {
      const [found] = await admin.listTopics({ name: issue.identifier });
      const turns = found?.agent === 'storefront' ? await admin.listTurns(found.id) : [];
      return turns.some(({ agent }) => agent === 'supervisor') && found;
    },
    ({ name, agent }) => `${name} now belongs to the Manager @${agent}.`,
  );
  return { ...stage, narrator, issue, sessionId, topicId: topic.id };
}

export async function planAndAsk(story: Story): Promise<void> {
  const { narrator, linear, sessionId, issue } = story;
  narrator.chapter('The Manager plans, and asks');
  await narrator.sees(
    'The issue moves to In Progress, and the plan shows in Linear.',
    () => linear.issue(issue).state === 'In Progress' && (linear.session(sessionId).plan ?? undefined),
    (steps) => steps.map(({ content }) => content).join(' → '),
  );
  await narrator.sees(
    'It asks a question there and ends its turn. The session awaits input.',
    async () =>
      (await story.admin.listTurns(story.topicId))[0]?.state === 'completed' &&
      linear.session(sessionId).status === 'awaitingInput' &&
      activitySince(story, 'elicitation'),
    textOf,
  );
  await story.fromLinear([linear.prompt(sessionId, lines.answer, { by: 'Alice' })]);
  narrator.did(`Alice picks "${lines.answer}".`);
  await narrator.sees('Doorsill records that as the answer.', async () => {
    const messages = await story.admin.listMessages(story.topicId);
    return messages.find(({ ask }) => ask?.answers?.[0] === lines.answer);
  });
}
