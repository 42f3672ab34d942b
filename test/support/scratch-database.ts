import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { packageFile } from '../../src/platform/package-file.js';
import { migrate } from '../../src/platform/postgres/migrate.js';

/** Makes an empty database on the shared server, which takes it along when it is removed. Returns its URL. */
export async function createScratchDatabase(postgresUrl: string, options = ''): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await runOnce(postgresUrl, `CREATE DATABASE ${name} ${options}`);
  return Object.assign(new URL(postgresUrl), { pathname: `/${name}` }).href;
}

/** Returns its name. A copy of it takes a fraction of the time that the migrations do. */
export async function createTemplate(postgresUrl: string): Promise<string> {
  const url = await createScratchDatabase(postgresUrl);
  await migrate(url, packageFile('migrations'));
  return new URL(url).pathname.slice(1);
}

/** A scratch database as the migrations would have left it just now. */
export async function copyTemplate(postgresUrl: string, template: string): Promise<string> {
  const url = await createScratchDatabase(postgresUrl, `TEMPLATE ${template}`);
  await runOnce(url, 'UPDATE installation SET first_started_at = now(), webhooks_checked_at = now()');
  return url;
}

async function runOnce(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
