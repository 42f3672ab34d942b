// Which files each message and notification links to.

import type { Caller } from '../../accounts/account.js';
import { readPage } from '../../platform/postgres/pages.js';
import { fileLimits, tooMany } from '../../platform/shared/files.js';
import { prepared, type Queryable, theRow, type Transaction } from '../../platform/postgres/database.js';
import type { Page, PageRequest } from '../../platform/shared/lists.js';
import type { FoundIn } from '../../providers/file-host.js';
import { fileLinksIn } from '../../providers/file-links.js';
import type { Provider } from '../../providers/provider.js';
import type { TopicFile } from './file.js';

/** A prompt waits this long for its files. One that comes later follows as a turn of its own. */
const fetchPatience = '5 seconds';

/** Links past the limit are named to the agent as such, up to this many in all. */
const mostNamed = 50;

const fileColumns = 'files.id, name, link, media_type AS "mediaType", size, failure';

interface Holder {
  /** Of a message or a notification. */
  id: string;
  topicId: string;
}

/** Attaches the files that a provider's text links to, and has them fetched. A topic keeps one copy of each. */
export async function attachProviderFiles(
  tx: Transaction,
  holder: Holder,
  { provider, text, foundIn }: { provider: Provider; text: string; foundIn: (link: string) => FoundIn | undefined },
): Promise<void> {
  // A new session's prompt repeats the earlier files, which must not crowd out its own.
  let fetches = 0;
  for (const [position, { link, name }] of fileLinksIn(provider, text).slice(0, mostNamed).entries()) {
    const failure = fetches < fileLimits.perMessage ? null : tooMany;
    const { id, isStored } = theRow(
      await tx.query<{ id: string; isStored: boolean }>(
        `INSERT INTO files AS known (topic_id, link, name, failure) VALUES ($1, $2, $3, $4)
         ON CONFLICT (topic_id, link) DO UPDATE SET failure = CASE WHEN known.size IS NULL THEN $4 END
         RETURNING id, size IS NOT NULL AS "isStored"`,
        [holder.topicId, link, name, failure],
      ),
    );
    await tx.query('INSERT INTO attachments VALUES ($1, $2, $3)', [holder.id, id, position]);
    if (isStored || failure) continue;
    fetches += 1;
    await tx.query(
      `INSERT INTO file_transfers (file_id, provider, topic_id, direction, found_in, url, awaited_until)
       VALUES ($1, $2, $3, 'fetch', $4, $5, clock_timestamp() + $6::interval)
       ON CONFLICT (file_id, provider) DO UPDATE SET state = 'due', found_in = $4, awaited_until = excluded.awaited_until`,
      [id, provider, holder.topicId, foundIn(link), link, fetchPatience],
    );
  }
}

/** Attaches those of the files that are the topic's already, or that this author has uploaded for no topic yet. */
export async function attachOwnFiles(
  tx: Transaction,
  holder: Holder,
  authorId: string,
  ids: string[],
): Promise<number> {
  if (ids.length === 0) return 0;
  await tx.query(
    'UPDATE files SET topic_id = $1 WHERE id = ANY ($2) AND topic_id IS NULL AND uploader_id = $3 AND size IS NOT NULL',
    [holder.topicId, ids, authorId],
  );
  const { rowCount } = await tx.query(
    `INSERT INTO attachments SELECT $1, id, array_position($3, id) FROM files
     WHERE topic_id = $2 AND id = ANY ($3::uuid[]) ON CONFLICT DO NOTHING`,
    [holder.id, holder.topicId, ids],
  );
  return rowCount ?? 0;
}

/** The files of each of these inbox items. The agent will be told of any that is stored only later. */
export async function handOverFiles(tx: Transaction, itemIds: string[]): Promise<(TopicFile & { itemId: string })[]> {
  const { rows } = await tx.query<TopicFile & { itemId: string }>(
    prepared(`SELECT ${fileColumns}, item.id AS "itemId"
     FROM inbox_items item JOIN attachments ON holder_id = coalesce(message_id, notification_id) JOIN files ON files.id = file_id
     WHERE item.id = ANY ($1) ORDER BY item.source_at, item.position, attachments.position`),
    [itemIds],
  );
  for (const { id, itemId } of rows.filter(({ size }) => size === null))
    await tx.query('UPDATE files SET missed_by = (SELECT agent_id FROM inbox_items WHERE id = $2) WHERE id = $1', [
      id,
      itemId,
    ]);
  return rows;
}

/**
 * SQL over `files`, for an agent that can see the topic, or null for a person. A notification's files are only for
 * the agent that it was for, as its text is.
 */
export function isForAgentSql(agentId: string): string {
  return `(${agentId}::uuid IS NULL OR EXISTS (SELECT FROM attachments WHERE file_id = files.id AND (
    EXISTS (SELECT FROM messages WHERE id = holder_id)
    OR EXISTS (SELECT FROM inbox_items WHERE notification_id = holder_id AND agent_id = ${agentId}))))`;
}

export function agentIdOf(caller: Caller): string | null {
  return caller !== 'admin' && caller.kind === 'agent' ? caller.id : null;
}

/** The pages go back from the latest, and each has its oldest first. */
export async function listFiles(
  db: Queryable,
  topicId: string,
  caller: Caller,
  page: PageRequest,
): Promise<Page<TopicFile>> {
  const { items, nextPage } = await readPage<TopicFile>(
    db,
    { by: ['files.created_at', 'files.id'], descending: true },
    page,
    [topicId, agentIdOf(caller)],
    ({ key, rest }) =>
      `SELECT ${key}, ${fileColumns} FROM files WHERE topic_id = $1 AND ${isForAgentSql('$2')} ${rest}`,
  );
  return { items: items.reverse(), nextPage };
}

/** What an agent that takes up a topic is given: the latest of the files that it did not make. */
export async function latestFiles(db: Queryable, topicId: string, agentId: string): Promise<TopicFile[]> {
  const { rows } = await db.query<TopicFile>(
    `SELECT ${fileColumns} FROM files WHERE topic_id = $1 AND uploader_id IS DISTINCT FROM $2 AND ${isForAgentSql('$2')}
     ORDER BY created_at DESC LIMIT $3`,
    [topicId, agentId, fileLimits.perMessage],
  );
  return rows.reverse();
}

/** SQL: until when a turn in this topic waits for files. Null if it does not. */
export function filesAwaitedSql(topicId: string): string {
  return `(SELECT max(awaited_until) FROM file_transfers
    WHERE topic_id = ${topicId} AND direction = 'fetch' AND awaited_until IS NOT NULL)`;
}

export async function filesAwaitedMs(db: Queryable, topicId: string): Promise<number> {
  const query = `SELECT greatest(ceil(extract(epoch FROM ${filesAwaitedSql('$1')} - now()) * 1000), 0)::float8 AS ms`;
  return theRow(await db.query<{ ms: number }>(prepared(query), [topicId])).ms;
}
