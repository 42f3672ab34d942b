import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Cluster } from './cluster.js';

/** Saves what the checker saw, each process's log, the open workflows and every table. Resolves with the folder. */
export async function keepEvidence({ deployment, traffic }: Cluster, seen: object): Promise<string> {
  const { db, temporal, programs } = deployment;
  const folder = mkdtempSync(join(tmpdir(), 'doorsill-chaos-failure-'));
  const saveLines = (name: string, rows: object[]) =>
    writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  writeFileSync(join(folder, 'evidence.json'), JSON.stringify({ ...seen, refusals: traffic.refusals }));
  writeFileSync(join(folder, 'processes.log'), programs.map(({ output }) => output).join(''));
  try {
    mkdirSync(join(folder, 'tables'));
    const { rows } = await db.query(`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`);
    for (const { tablename } of rows)
      saveLines(`tables/${tablename}.jsonl`, (await db.query(`SELECT * FROM "${tablename}"`)).rows);
    const workflows = [];
    for await (const { workflowId, status } of temporal.workflow.list({ query: `ExecutionStatus != 'Completed'` }))
      workflows.push({ workflowId, status: status.name });
    saveLines('workflows.jsonl', workflows);
  } catch (error) {
    writeFileSync(join(folder, 'incomplete.txt'), String(error));
  }
  return folder;
}
