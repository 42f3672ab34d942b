import pLimit from 'p-limit';
import { Refusal } from '../../platform/failures.js';
import { fileLimits, type StoredFile } from '../../platform/shared/files.js';
import { prepared, type Queryable, theRow } from '../../platform/postgres/database.js';
import { mediaTypeOf } from './file.js';

const { chunkBytes } = fileLimits;

/** However many files are on their way, they leave most of the pool's connections to turns and sessions. */
const fewAtATime = pLimit(2);

/**
 * Stores bytes from `offset` on, a chunk at a time, and returns where they end. Refuses any past `limit`.
 * Safe to repeat: a chunk replaces itself.
 */
export async function writeChunks(
  db: Queryable,
  fileId: string,
  bytes: AsyncIterable<Uint8Array>,
  { offset, limit }: { offset: number; limit: { bytes: number; refusal: string } },
): Promise<number> {
  const chunk = Buffer.allocUnsafe(chunkBytes);
  let [end, filled] = [offset, 0];

  async function flush(): Promise<void> {
    await fewAtATime(() =>
      db.query(
        prepared(
          `INSERT INTO file_chunks VALUES ($1, $2, $3) ON CONFLICT (file_id, position) DO UPDATE SET bytes = excluded.bytes`,
        ),
        [fileId, end / chunkBytes, chunk.subarray(0, filled)],
      ),
    );
    [end, filled] = [end + filled, 0];
  }

  for await (let piece of bytes) {
    if (end + filled + piece.length > limit.bytes) throw new Refusal('invalid', limit.refusal);
    while (piece.length > 0) {
      const taken = piece.subarray(0, chunkBytes - filled);
      chunk.set(taken, filled);
      filled += taken.length;
      piece = piece.subarray(taken.length);
      if (filled === chunkBytes) await flush();
    }
  }
  if (filled > 0) await flush();
  return end;
}

export async function* readChunks(
  db: Queryable,
  { id, size }: Pick<StoredFile, 'id' | 'size'>,
): AsyncGenerator<Buffer> {
  for (let position = 0; position * chunkBytes < size; position++) {
    const query = prepared('SELECT bytes FROM file_chunks WHERE file_id = $1 AND position = $2');
    yield theRow(await fewAtATime(() => db.query<{ bytes: Buffer }>(query, [id, position]))).bytes;
  }
}

/** Whether each byte up to `size` is stored, and no more. */
export async function isWhole(db: Queryable, id: string, size: number): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM file_chunks WHERE file_id = $1 AND octet_length(bytes) = least($3::int, $2::int - position * $3::int)
     HAVING count(*) = ceil($2::int / $3::int::float8)`,
    [id, size, chunkBytes],
  );
  return rowCount === 1;
}

export async function readMediaType(db: Queryable, id: string, size: number, claimed?: string | null): Promise<string> {
  const { value: head = Buffer.alloc(0) } = await readChunks(db, { id, size }).next();
  // Loaded at its first use, since many teams never send a file.
  const { fileTypeFromBuffer } = await import('file-type');
  return mediaTypeOf((await fileTypeFromBuffer(head).catch(() => undefined))?.mime, claimed);
}
