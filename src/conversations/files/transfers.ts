// The rows of files on their way from a provider, or to one.

import type { Client } from '@temporalio/client';
import { type Database, type Queryable, transaction } from '../../platform/postgres/database.js';
import { allRows, type Statement } from '../../platform/postgres/statement.js';
import { promptly } from '../../platform/temporal/deadline.js';
import { startOptions } from '../../platform/temporal/start-options.js';
import { storable } from '../../platform/text.js';
import type { FoundIn } from '../../providers/file-host.js';
import { type Provider, providers } from '../../providers/provider.js';
import type { TopicFile } from './file.js';

/** A reply waits this long for its files to reach the provider. After that it links to Doorsill's copies. */
const uploadPatience = '1 minute';

export interface TransferKey {
  fileId: string;
  provider: Provider;
}

export interface Transfer extends TransferKey {
  topicId: string;
  direction: 'fetch' | 'upload';
  foundIn: FoundIn | null;
  url: string | null;
  file: TopicFile;
}

type DueTransfer = TransferKey & { direction: string; version: string };

/** Those that have no workflow yet. */
export const selectDueTransfers: Statement<DueTransfer[]> = allRows(
  `SELECT file_id AS "fileId", provider, direction, xmin::text AS version FROM file_transfers WHERE state = 'due'`,
);

/** Starts a workflow for each. Safe to repeat: one that is running is left alone. */
export async function startTransfers(db: Queryable, temporal: Client, due: DueTransfer[]): Promise<void> {
  for (const { fileId, provider, direction, version } of due) {
    const summary = `${direction === 'fetch' ? 'File from' : 'File for'} ${providers[provider].name}`;
    const options = startOptions('sessions', `file/${fileId}/${provider}`, summary, { provider, stage: 'sending' });
    await promptly(temporal, () =>
      temporal.workflow.start('fileTransfer', {
        ...options,
        args: [{ fileId, provider }],
        workflowIdConflictPolicy: 'USE_EXISTING',
      }),
    );
    await db.query(
      `UPDATE file_transfers SET state = 'started' WHERE file_id = $1 AND provider = $2 AND xmin::text = $3`,
      [fileId, provider, version],
    );
  }
}

/** For a sweep, in case a workflow was terminated or lost. */
export async function makeTransfersDue(db: Queryable): Promise<void> {
  await db.query(`UPDATE file_transfers SET state = 'due' WHERE state = 'started'`);
}

/** Undefined once it has ended. */
export async function findTransfer(db: Queryable, { fileId, provider }: TransferKey): Promise<Transfer | undefined> {
  const { rows } = await db.query<Transfer>(
    `SELECT file_id AS "fileId", provider, transfer.topic_id AS "topicId", direction, found_in AS "foundIn", url,
       json_build_object('id', id, 'name', name, 'link', link, 'mediaType', media_type, 'size', size, 'failure', failure) AS file
     FROM file_transfers transfer JOIN files ON id = file_id
     WHERE file_id = $1 AND provider = $2 AND state IN ('due', 'started')`,
    [fileId, provider],
  );
  return rows[0];
}

export async function markTransferred(db: Queryable, { fileId, provider }: TransferKey, url: string): Promise<void> {
  await db.query(
    `UPDATE file_transfers SET state = 'done', url = $3, awaited_until = NULL WHERE file_id = $1 AND provider = $2`,
    [fileId, provider, url],
  );
}

/** No prompt waits for a fetch that has failed once. A reply waits for its upload's last try. */
export function markTransferFailed(db: Database, transfer: Transfer, failure: string, isFinal: boolean): Promise<void> {
  const { fileId, provider, direction } = transfer;
  return transaction(db, async (tx) => {
    if (direction === 'fetch')
      await tx.query('UPDATE files SET failure = $2 WHERE id = $1 AND size IS NULL', [fileId, storable(failure)]);
    if (direction === 'fetch' && isFinal)
      await tx.query('DELETE FROM file_chunks USING files WHERE file_id = $1 AND id = $1 AND size IS NULL', [fileId]);
    await tx.query(
      `UPDATE file_transfers SET
         state = CASE WHEN $3 THEN 'failed' ELSE state END,
         awaited_until = CASE WHEN direction = 'upload' AND NOT $3 THEN awaited_until END
       WHERE file_id = $1 AND provider = $2 AND state <> 'done'`,
      [fileId, provider, isFinal],
    );
  });
}

/**
 * Has the provider sent those of a topic's files that it lacks. Returns the URL of each that it has, and how much
 * longer the rest are worth waiting for.
 */
export async function copiesAt(
  db: Queryable,
  provider: Provider,
  topicId: string,
  fileIds: string[],
): Promise<{ urls: Map<string, string>; waitMs: number }> {
  await db.query(
    `INSERT INTO file_transfers (file_id, provider, topic_id, direction, awaited_until)
     SELECT id, $1, $2, 'upload', now() + $4::interval FROM files WHERE topic_id = $2 AND id = ANY ($3) AND size IS NOT NULL
     ON CONFLICT DO NOTHING`,
    [provider, topicId, fileIds, uploadPatience],
  );
  const { rows } = await db.query<{ id: string; url: string | null; waitMs: number | null }>(
    `SELECT file_id AS id, url, CASE WHEN direction = 'upload' THEN ceil(extract(epoch FROM awaited_until - now()) * 1000)::float8 END AS "waitMs"
     FROM file_transfers WHERE provider = $1 AND topic_id = $2 AND file_id = ANY ($3)`,
    [provider, topicId, fileIds],
  );
  return {
    urls: new Map(rows.flatMap(({ id, url }) => (url === null ? [] : [[id, url]]))),
    waitMs: Math.max(0, ...rows.map(({ waitMs }) => waitMs ?? 0)),
  };
}
