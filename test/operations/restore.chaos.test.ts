import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postgresTool } from '../support/backup.js';
import { gist, githubSubjects, requestFor } from '../support/forge-subjects.js';
import { linearStory } from '../support/linear-story.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { nextTurn } from '../support/turn-scenes.js';
import { ownDeployment } from '../support/use-deployment.js';
import { DoorsillClient } from '../../src/client/index.js';

test('a backup restored beside an empty Temporal completes what was in flight, and what came after it', async () => {
  const old = await ownDeployment({ DOORSILL_LEASE_SECONDS: '5' });
  const { linear, github } = old;
  const { deliver } = linearStory(old);
  const delegate = (description: string) => linear.delegate(linear.createIssue({ description }));
  const program = await old.start();
  await program.logged('Sweep ended');
  const lead = await old.addAgent();
  const pull = githubSubjects(github).newPull();
  const subscription = await lead.subscribe(requestFor(pull));
  const [leased, waiting] = [delegate('Leased.'), delegate('Waiting.')];
  await deliver(leased);
  await deliver(waiting);
  await nextTurn(lead);

  const backup = join(scratchFolder(), 'doorsill.dump');
  await postgresTool('pg_dump', old.settings.DATABASE_URL!, '--format=custom', `--file=${backup}`);
  const later = delegate('Later.');
  await deliver(later);
  await github.deliver(github.comment(pull, 'After the backup.')[0]!);
  await program.stop('SIGKILL');

  const { DATABASE_URL, TEMPORAL_NAMESPACE } = (await ownDeployment()).settings;
  await postgresTool('pg_restore', DATABASE_URL!, '--no-owner', backup);
  await old.start('start', { DATABASE_URL, TEMPORAL_NAMESPACE, DOORSILL_LEASE_SECONDS: '3600' });
  const agent = new DoorsillClient(old.url, lead.token);
  const heard: string[] = [];
  while (heard.length < 4) {
    const { id, items } = await nextTurn(agent);
    heard.push(
      ...items.map((item) =>
        item.type === 'forge' ? gist(item.notification) : /Leased|Waiting|Later/.exec(item.message.text)![0],
      ),
    );
    await agent.completeTurn(id, 'Done.');
  }

  expect(heard.sort()).toEqual(['Later', 'Leased', 'Waiting', 'comment After the backup.']);
  for (const { sessionId } of [leased, waiting, later]) {
    await expect.poll(() => linear.session(sessionId).status).toBe('complete');
    expect(linear.session(sessionId).activities.filter(({ content }) => content.type === 'response')).toHaveLength(1);
  }
  await expect
    .poll(() => agent.getSubscription(subscription.id).then((one) => one.revision === one.deliveredRevision))
    .toBe(true);
});
