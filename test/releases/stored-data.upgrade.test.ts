import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { query } from '../local/probes.js';
import { nextTurn, texts } from '../support/turn-scenes.js';
import { ownDeployment } from '../support/use-deployment.js';
import { readEverything, readJson, releaseFile, releases } from './recorded.js';

test.each(releases)('what release %s stored opens whole, and its waiting work is offered', async (release) => {
  const doorsill = await ownDeployment();
  await query(doorsill.settings.DATABASE_URL!, readFileSync(releaseFile(release, 'dump.sql'), 'utf8'));
  await doorsill.start('serve');

  const { tokens, answers } = readJson(release, 'answers.json');
  expect(await readEverything(doorsill.url, tokens)).toMatchObject(answers);
  const agent = new DoorsillClient(doorsill.url, tokens.agent);
  expect([texts(await nextTurn(agent)), texts(await nextTurn(agent))]).toEqual([['This one waits.'], ['comment']]);
});
