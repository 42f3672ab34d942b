import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { type ServerName, serverFile } from '../../src/local/server-process.js';

export async function query(url: string, sql: string): Promise<unknown[]> {
  const client = new pg.Client(url);
  // A lost connection also rejects the query.
  client.on('error', () => {});
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

export async function withTemporal<T>(address: string, use: (client: Client) => Promise<T>): Promise<T> {
  const connection = await Connection.connect({ address });
  try {
    return await use(new Client({ connection }));
  } finally {
    await connection.close();
  }
}

export async function startWorkflow(address: string, workflowId: string): Promise<void> {
  await withTemporal(address, (client) => client.workflow.start('waiting', { workflowId, taskQueue: 'nobody' }));
}

export function workflowStatus(address: string, workflowId: string): Promise<string> {
  return withTemporal(address, async (client) => (await client.workflow.getHandle(workflowId).describe()).status.name);
}

export function serverIdentity(dataDir: string, name: ServerName): string {
  return readFileSync(serverFile(dataDir, name, 'process'), 'utf8');
}

/** Listens on a port, as a program other than Doorsill might. */
export async function occupy(port: number): Promise<void> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
}
