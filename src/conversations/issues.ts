import { channelIdSql, type NewChannel } from '../accounts/channels.js';
import { prepared, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { firstRow, run, type Statement } from '../platform/postgres/statement.js';
import { type Observation, withheldText } from '../providers/artifact.js';
import type { ForgeEvent } from '../providers/forge-event.js';
import { type Issue, providerOf } from '../providers/origin-event.js';
import { type Provider, trackerProvider } from '../providers/provider.js';

/** Records what the issue is now called, and locks its row. Returns its topic, if it has been placed. */
export async function lockIssue(tx: Transaction, issue: Issue, asOf: string): Promise<string | null> {
  const result = await tx.query<{ topicId: string | null }>(
    prepared(`INSERT INTO issues AS known (id, identifier, title, url, described_at, provider) VALUES ($1, $2, $3, $4, $5, $6)
     ON CONFLICT (id) DO UPDATE SET described_at = greatest($5, known.described_at),
       identifier = coalesce(CASE WHEN $5 >= known.described_at THEN $2 END, known.identifier, $2),
       title = coalesce(CASE WHEN $5 >= known.described_at THEN $3 END, known.title, $3),
       url = coalesce(CASE WHEN $5 >= known.described_at THEN $4 END, known.url, $4)
     RETURNING topic_id AS "topicId"`),
    [issue.id, issue.identifier, issue.title, issue.url, asOf, providerOf(issue)],
  );
  return theRow(result).topicId;
}

export async function isKnownIssue(db: Queryable, issueId: string): Promise<boolean> {
  return (await db.query('SELECT FROM issues WHERE id = $1', [issueId])).rowCount === 1;
}

type Naming = Pick<ForgeEvent, 'provider' | 'subject' | 'artifact'>;

/** What a tracker's event says that its issue is called, which changes when it moves team. */
function identifierIn({ provider, subject, artifact }: Naming): string | undefined {
  return provider === trackerProvider && artifact?.observation.fields.address ? subject : undefined;
}

/** For each event, whether it gives a known issue another title or identifier than the one on record. */
export function areRenames(db: Queryable, events: readonly Naming[]): Promise<boolean[]> {
  return areNewNames(
    db,
    events.map((event) => ({
      id: event.artifact?.id,
      title: event.artifact?.observation.fields.title,
      identifier: identifierIn(event),
    })),
  );
}

async function areNewNames(db: Queryable, names: Partial<Issue>[]): Promise<boolean[]> {
  const titles = names.map(({ title }) => title);
  if (titles.every((title) => title === undefined)) return names.map(() => false);
  const { rows } = await db.query<{ isRename: boolean }>(
    prepared(`SELECT EXISTS (SELECT FROM issues WHERE id = given.id
       AND (title NOT IN (given.title, $3) OR identifier <> given.identifier)) AS "isRename"
     FROM unnest($1::text[], $2::text[], $4::text[]) WITH ORDINALITY given (id, title, identifier, place) ORDER BY place`),
    [names.map(({ id }) => id), titles, withheldText, names.map(({ identifier }) => identifier)],
  );
  return rows.map(({ isRename }) => isRename);
}

/** Takes the event's observation once it is vetted. */
export async function renameIssue(db: Queryable, event: Naming, { fields, at }: Observation): Promise<void> {
  if (!event.artifact) return;
  const { title = null, address } = fields;
  await recordName(
    db,
    { id: event.artifact.id, title, identifier: identifierIn(event) ?? null, url: address?.url ?? null },
    at,
  );
}

/** Few of them are new, so they are compared together. */
export async function recordNames(db: Queryable, listed: { issue: Issue; updatedAt: string }[]): Promise<void> {
  const areNew = await areNewNames(
    db,
    listed.map(({ issue }) => issue),
  );
  for (const { issue, updatedAt } of listed.filter((_one, index) => areNew[index]))
    await recordName(db, issue, Date.parse(updatedAt));
}

/** `atMs` is by the provider's clock. An older name, or one whose title is withheld, changes nothing. */
async function recordName(db: Queryable, { id, title, identifier, url }: Issue, atMs: number): Promise<void> {
  if (title === null || title === withheldText) return;
  await db.query(
    `UPDATE issues SET title = $2, identifier = coalesce($4, identifier), described_at = at,
       url = CASE WHEN identifier <> $4 THEN $5 ELSE url END
     FROM to_timestamp($3::float8 / 1000) at
     WHERE id = $1 AND described_at <= at AND (title <> $2 OR identifier <> $4)`,
    [id, title, atMs, identifier, url],
  );
}

export async function lockIssueOfTopic(
  tx: Transaction,
  topicId: string,
): Promise<{ id: string; provider: Provider } | undefined> {
  const query = 'SELECT id, provider FROM issues WHERE topic_id = $1 FOR NO KEY UPDATE';
  return (await tx.query<{ id: string; provider: Provider }>(query, [topicId])).rows[0];
}

export function findIssueOfTopic(db: Queryable, topicId: string): Promise<Issue | undefined> {
  return run(db, selectIssueOfTopic(topicId));
}

export function selectIssueOfTopic(topicId: string): Statement<Issue | undefined> {
  return firstRow<Issue>('SELECT id, identifier, title, url, provider FROM issues WHERE topic_id = $1', [topicId]);
}

export interface TopicPlace {
  agent: string;
  channel: NewChannel['kind'];
  name: string;
}

/**
 * Gives the issue, if there is one, the topic of that name, which is made if need be and stays locked. Nothing if it is
 * another issue's. The topic of an un-delegated issue begins stopped, and a prompt written since then lifts that.
 */
export async function claimTopic(
  tx: Transaction,
  { agent, channel, name }: TopicPlace,
  issueId: string | undefined,
  reason: string,
): Promise<string | undefined> {
  const { rows } = await tx.query<{ id: string }>(
    prepared(`WITH topic AS (
       INSERT INTO topics (channel_id, name, stopped_at, is_stopped)
       SELECT (${channelIdSql}), $3, max(undelegated_at), count(undelegated_at) > 0 FROM issues WHERE id = $4
       ON CONFLICT (channel_id, lower(name)) DO UPDATE SET
         stopped_at = greatest(topics.stopped_at, excluded.stopped_at),
         is_stopped = topics.is_stopped OR excluded.is_stopped
       WHERE NOT EXISTS (SELECT FROM issues WHERE topic_id = topics.id) RETURNING id
     ), placed AS (
       UPDATE issues SET topic_id = topic.id, routing_reason = concat_ws(' ', routing_reason, $5::text)
       FROM topic WHERE issues.id = $4)
     SELECT id FROM topic`),
    [agent, channel, name, issueId, reason],
  );
  return rows[0]?.id;
}

export async function recordUndelegation(tx: Transaction, issueId: string, at: string): Promise<void> {
  await tx.query('UPDATE issues SET undelegated_at = greatest(undelegated_at, $2) WHERE id = $1', [issueId, at]);
}

export interface PlacedIssue {
  topicId: string;
  agent: string;
  reason: string;
}

/** By its UUID, or by the identifier that it last had. */
export async function findPlacedIssue(db: Queryable, name: string): Promise<PlacedIssue | undefined> {
  const { rows } = await db.query<PlacedIssue>(
    `SELECT topic_id AS "topicId", handle AS agent, coalesce(routing_reason, '') AS reason
     FROM issues JOIN topics ON topics.id = topic_id JOIN channels ON channels.id = channel_id
       JOIN accounts ON accounts.id = agent_id
     WHERE issues.id = $1 OR lower(identifier) = lower($1) ORDER BY described_at DESC LIMIT 1`,
    [name],
  );
  return rows[0];
}

export async function addRoutingReason(tx: Transaction, issueId: string, sentence: string): Promise<void> {
  await tx.query(`UPDATE issues SET routing_reason = concat_ws(' ', routing_reason, $2::text) WHERE id = $1`, [
    issueId,
    sentence,
  ]);
}
