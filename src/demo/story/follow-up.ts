import { identify } from '../../local/process-identity.js';
import { lines } from '../lines.js';
import { activitySince, findToolCall, type Story, textOf } from './sights.js';

export async function followUp(story: Story): Promise<void> {
  const { narrator, linear, sessionId, repository } = story;
  narrator.chapter('A follow-up');
  linear.followUp(sessionId, lines.followUp, { by: 'Alice' });
  narrator.did('Alice writes in the same Linear session.', lines.followUp);
  const merged = await repository.git('rev-parse', '--short', 'main');
  await narrator.sees(
    'The same agent replies there, and the session is complete.',
    () => linear.session(sessionId).status === 'complete' && activitySince(story, 'response', merged),
    textOf,
  );
}

export async function stop(story: Story): Promise<void> {
  const { narrator, linear, sessionId, admin, topicId } = story;
  narrator.chapter('A stop');
  linear.followUp(sessionId, lines.longRequest, { by: 'Alice' });
  narrator.did('Alice asks for more.', lines.longRequest);
  const pid = await narrator.sees(
    'The agent starts a command that takes ten minutes.',
    async () => {
      const output = (await findToolCall(story, 'node scripts/slow-job.js'))?.output ?? '';
      const said = Number(/process (\d+)/.exec(output)?.[1]);
      return said > 0 && identify(said) !== undefined && said;
    },
    (running) => `node scripts/slow-job.js (process ${running})`,
  );

  await story.fromLinear([linear.prompt(sessionId, 'Stop', { by: 'Alice', signal: 'stop' })]);
  narrator.did('Alice thinks better of it, and presses Stop in Linear.');
  await narrator.sees(
    'The turn is cancelled, and that process is gone.',
    async () => (await admin.listTurns(topicId))[0]?.state === 'cancelled' && identify(pid) === undefined,
  );
  await narrator.sees('Linear is told.', () => activitySince(story, 'response', 'Stopped'), textOf);
}
