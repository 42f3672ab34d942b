import { Refusal } from '../../platform/failures.js';
import { fileLimits, filePath, type StoredFile, tooLarge } from '../../platform/shared/files.js';
import { type Database, theRow, transaction } from '../../platform/postgres/database.js';
import type { FileHost } from '../../providers/file-host.js';
import { latestOriginIds } from '../../status/audience.js';
import { postAsDoorsill } from '../notices.js';
import { canSee, lockTopic } from '../topics.js';
import { readChunks, readMediaType, writeChunks } from './chunks.js';
import { storedAmong } from './file.js';
import { markTransferred, type Transfer } from './transfers.js';

/** Makes one try at a transfer, and records its success. */
export async function transferFile(
  db: Database,
  host: FileHost,
  transfer: Transfer,
  signal: AbortSignal,
): Promise<void> {
  const { fileId, direction, url, foundIn } = transfer;
  if (direction === 'upload') {
    const [file] = storedAmong([transfer.file]);
    if (!file || !host.upload) throw new Refusal('invalid', 'The provider takes no uploads.');
    return markTransferred(db, transfer, await host.upload(file, () => readChunks(db, file), signal));
  }
  const { bytes, claimedType } = await host.open(url ?? '', foundIn, signal);
  const size = await writeChunks(db, fileId, bytes, {
    offset: 0,
    limit: { bytes: fileLimits.bytes, refusal: tooLarge },
  });
  await finishFetch(db, transfer, {
    ...transfer.file,
    size,
    mediaType: await readMediaType(db, fileId, size, claimedType),
  });
}

function finishFetch(db: Database, transfer: Transfer, file: StoredFile): Promise<void> {
  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, transfer.topicId);
    // An agent whose items have gone back to its inbox gets the file with those.
    const { missedBy } = theRow(
      await tx.query<{ missedBy: string | null }>(
        `UPDATE files SET media_type = $2, size = $3, failure = NULL WHERE id = $1 RETURNING (
           SELECT agent_id FROM attachments JOIN inbox_items ON holder_id = coalesce(message_id, notification_id)
           WHERE file_id = $1 AND inbox_items.topic_id = files.topic_id AND agent_id = missed_by AND state IN ('leased', 'done')
           LIMIT 1) AS "missedBy"`,
        [file.id, file.mediaType, file.size],
      ),
    );
    await markTransferred(tx, transfer, transfer.url ?? '');
    if (!missedBy || topic.isStopped || !(await canSee(tx, topic.id, missedBy))) return;
    await postAsDoorsill(tx, topic, {
      clientRequestId: `file/${file.id}`,
      text: `[A file](${filePath(file.id)}) that was missing from an earlier turn has now been fetched. Check whether it changes anything.`,
      onlyTo: [missedBy],
      originIds: await latestOriginIds(tx, topic.id),
    });
  });
}
