import { randomUUID } from 'node:crypto';
import pg from 'pg';

/** Makes an empty database on the shared server, which takes it along when it is removed. Returns its URL. */
export async function createScratchDatabase(postgresUrl: string, options = ''): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const server = new pg.Client(postgresUrl);
  await server.connect();
  await server.query(`CREATE DATABASE ${name} ${options}`).finally(() => server.end());
  return Object.assign(new URL(postgresUrl), { pathname: `/${name}` }).href;
}
