// Usage: npm run record-release -- COMMIT
import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { postgresTool } from '../support/backup.js';
import { Deployment } from '../support/deployment.js';
import { startServices } from '../support/services.js';
import { currentInterface } from './interface.js';
import { readEverything, releaseFile } from './recorded.js';
import { playForRecord } from './story.js';

const release = process.argv[2];
if (!release) throw new Error('Name the release by its commit: npm run record-release -- COMMIT');
// Fails if it is there: what a release recorded never changes.
mkdirSync(releaseFile(release));
mkdirSync(releaseFile(release, 'histories'));
const save = (name: string, content: string) => writeFileSync(releaseFile(release, name), `${content}\n`);

/** One run of each type, status and length, without what is particular to this machine. */
async function saveHistories({ temporal }: Deployment): Promise<void> {
  const kept = new Map<string, string>();
  for await (const { workflowId, runId, type, status } of temporal.workflow.list()) {
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    const bare = (key: string, value: unknown) => (['identity', 'stackTrace'].includes(key) ? undefined : value);
    const json = JSON.stringify(JSON.parse(historyToJSON(history)), bare).replaceAll(`@${hostname()}`, '@host');
    const name = `${type}-${status.name.toLowerCase()}-${history.events!.length}`;
    kept.set(name, json);
  }
  for (const [name, json] of kept) save(`histories/${name}.json`, json);
}

const services = await startServices();
const deployment = await Deployment.create(services, {
  LINEAR_TRIGGERS: 'sessions,comments',
  GITHUB_TRIGGERS: 'mentions',
  DOORSILL_LEASE_SECONDS: '3600',
});
try {
  const program = await deployment.start();
  await program.logged('Sweep ended');
  const tokens = await playForRecord(deployment);
  await program.stop();
  await deployment.start('serve');

  await saveHistories(deployment);
  save('interface.json', JSON.stringify(currentInterface(), null, 1));
  save('answers.json', JSON.stringify({ tokens, answers: await readEverything(deployment.url, tokens) }, null, 1));
  const dump = await postgresTool('pg_dump', deployment.settings.DATABASE_URL!, '--no-owner', '--inserts');
  // Without comments, psql's own commands, or a setting that an older server would not know.
  save('dump.sql', dump.replace(/\n*^(\\|--|SET transaction_timeout).*\n*?$/gm, '').trim());
} finally {
  await deployment.close();
  await services.stop();
}
