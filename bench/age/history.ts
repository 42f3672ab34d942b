// Years of finished work, written straight into the tables. Its rate is steady, so any two ages share their last weeks.
import { readFile } from 'node:fs/promises';
import type { Scene } from './scene.js';

export interface Past {
  /** Topics are numbered back from the newest, which is 1. */
  from: number;
  to: number;
  topicsPerDay: number;
  /** In each topic. An exchange is a prompt and a notification, the turn that takes them, and its answer. */
  exchanges: number;
}

/** Adds those topics with all that they leave behind, none of it pruned. The long topic gets an exchange for every two. */
export async function addHistory(scene: Scene, past: Past): Promise<void> {
  const { deployment, owners, longTopicId, pull, person } = scene;
  const values: Record<string, unknown> = {
    ...past,
    owners: `{${owners.map(({ id }) => id).join()}}`,
    longTopicId,
    repo: pull.repo,
    reader: person.handle,
  };
  const script = await readFile(new URL('history.sql', import.meta.url), 'utf8');
  await deployment.db.query(script.replace(/\$(\w+)/g, (_all, name: string) => `'${String(values[name])}'`));
  // A search indexes the new topics, as the next sweep would.
  await person.listTopics({ search: 'any' });
  await deployment.db.query('VACUUM ANALYZE');
}
