import { statfs } from 'node:fs/promises';
import { NotStoring } from '../platform/failures.js';

/** Postgres stops when it cannot make its next WAL segment, which is this large. */
const leastFreeBytes = 16 * 2 ** 20;

/** Names the cause even when the local servers have died of it. */
export async function checkDisk(dataDir: string): Promise<void> {
  const { bavail, bsize } = await statfs(dataDir);
  if (bavail * bsize < leastFreeBytes) throw new NotStoring('The disk that holds the data directory is full.');
}
