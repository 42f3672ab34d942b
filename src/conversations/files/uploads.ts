import { type Account, type Caller, onlyTopicOf } from '../../accounts/account.js';
import { Refusal } from '../../platform/failures.js';
import { fileLimits, type StoredFile } from '../../platform/shared/files.js';
import type { Queryable } from '../../platform/postgres/database.js';
import type { FileBytes } from '../../providers/file-host.js';
import { visibleToAgent } from '../topics.js';
import { agentIdOf, isForAgentSql } from './attachments.js';
import { isWhole, readMediaType, writeChunks } from './chunks.js';
import type { TopicFile } from './file.js';

export interface Upload {
  id: string;
  name: string;
  size: number;
  offset: number;
}

/** Stores a part of a file, or all of it. Resolves with the file once it is whole. Safe to repeat. */
export async function storeUpload(
  db: Queryable,
  uploader: Account,
  { id, name, size, offset }: Upload,
  { bytes, claimedType }: FileBytes,
): Promise<StoredFile | undefined> {
  await db.query('INSERT INTO files (id, uploader_id, name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [
    id,
    uploader.id,
    name,
  ]);
  const { rows } = await db.query<Pick<TopicFile, 'mediaType' | 'size'>>(
    'SELECT media_type AS "mediaType", size FROM files WHERE id = $1 AND uploader_id = $2 AND name = $3 AND coalesce(size, $4) = $4',
    [id, uploader.id, name, size],
  );
  if (!rows[0]) throw new Refusal('conflict', 'Another file has this ID. Pick a new one.');
  // A file that is whole never changes.
  if (rows[0].mediaType !== null) return { id, name, size, mediaType: rows[0].mediaType };

  const limit = { bytes: size, refusal: `body: It goes past the size of ${size} bytes that was given.` };
  const end = await writeChunks(db, id, bytes, { offset, limit });
  if (end < size && end % fileLimits.chunkBytes !== 0)
    throw new Refusal(
      'invalid',
      `body: It ends at byte ${end} of ${size}. A part must end at a multiple of ${fileLimits.chunkBytes}.`,
    );
  if (!(await isWhole(db, id, size))) return undefined;
  const mediaType = await readMediaType(db, id, size, claimedType);
  await db.query('UPDATE files SET media_type = $2, size = $3 WHERE id = $1', [id, mediaType, size]);
  return { id, name, mediaType, size };
}

/** Whoever can see a topic can read its files. An upload that is in no topic is its uploader's alone. */
export async function getFile(db: Queryable, id: string, caller: Caller): Promise<StoredFile> {
  const { rows } = await db.query<StoredFile>(
    `SELECT id, name, media_type AS "mediaType", size FROM files WHERE id = $1 AND size IS NOT NULL AND (
       (topic_id IS NULL AND uploader_id = $2 AND $4::uuid IS NULL)
       OR EXISTS (SELECT FROM topics WHERE id = files.topic_id AND id = coalesce($4, id)
         AND ($3::uuid IS NULL OR ${visibleToAgent('$3')}) AND ${isForAgentSql('$3')}))`,
    [id, caller === 'admin' ? null : caller.id, agentIdOf(caller), onlyTopicOf(caller)],
  );
  if (!rows[0]) throw new Refusal('not-found', `You have no file ${id}.`);
  return rows[0];
}
