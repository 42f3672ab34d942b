import { msAgoSql, prepared, type Queryable, theRow } from '../platform/postgres/database.js';
import type { Thread } from '../providers/origin-event.js';
import type { Provider } from '../providers/provider.js';
import { type DueUpdate, isAboutToClose, type OriginState } from './next-move.js';
import {
  closesSql,
  fromStored,
  phaseAfter,
  setsStateSql,
  type StoredKind,
  type StoredUpdate,
} from './stored-update.js';
import { holdsSql, waitingJson, waitRankSql } from './waiting.js';

export interface OriginRow extends OriginState {
  provider: Provider;
  issueId: string | null;
  thread: Thread | null;
  topic: { id: string; channelId: string } | null;
  /** By the database's clock. */
  now: string;
}

type StoredRow = Omit<OriginRow, 'due' | 'last' | 'shownAsk'> & {
  due: (StoredUpdate & Omit<DueUpdate, keyof StoredUpdate>)[];
  last: { cause: string; kind: StoredKind; wasSent: boolean; msAgo: number } | null;
  shownAsk: StoredUpdate | null;
};

/** One statement, so that it sees a turn's end and its answer together or not at all. */
export async function readOriginState(db: Queryable, originId: string): Promise<OriginRow> {
  const result = await db.query<StoredRow>(
    prepared(`WITH updates AS NOT MATERIALIZED (SELECT * FROM origin_updates WHERE session_id = $1)
     SELECT issue_id AS "issueId", thread, provider, clock_timestamp()::text AS now,
       (SELECT json_build_object('id', id, 'channelId', channel_id) FROM topics WHERE id = origin.topic_id) AS topic,
       (SELECT coalesce(json_agg(json_build_object('cause', cause, 'kind', kind, 'body', body, 'detail', detail,
           'hasFailed', has_failed, 'unsettledMs', greatest(-${msAgoSql('unsettled_until')}, 0), 'sentMsAgo', ${msAgoSql('sent_at')}, 'overtaken', EXISTS (
             SELECT FROM updates later WHERE later.position > due.position AND later.${closesSql}
               AND later.state <> 'skipped')) ORDER BY position), '[]')
         FROM updates due WHERE state = 'due') AS due,
       (SELECT json_build_object('cause', cause, 'kind', kind, 'wasSent', state = 'sent',
           'msAgo', ${msAgoSql('sent_at')}) FROM updates
         WHERE sent_at IS NOT NULL AND state <> 'due' AND ${setsStateSql}
         ORDER BY sent_at DESC LIMIT 1) AS last,
       (SELECT json_build_object('agent', handle, 'turnId', turns.id,
           'wait', (SELECT ${waitingJson}::jsonb || jsonb_build_object('key', key,
               'isOnTrial', is_trial_due AND (trial_turn_id IS NULL OR trial_turn_id IS NOT DISTINCT FROM turns.id),
               'isTold', EXISTS (SELECT FROM updates WHERE starts_with(cause, 'wait/' || key || '/') AND state <> 'skipped'))
             FROM waits, concat(waits.id, '@', floor(extract(epoch FROM ends_at))) AS key
             WHERE ${holdsSql('item.agent_id', 'item.topic_id')} AND (turns.id IS NULL OR trial_turn_id = turns.id)
             ORDER BY ${waitRankSql} LIMIT 1),
           'hasQueued', NOT turns.is_steerable AND EXISTS (
             SELECT FROM inbox_items WHERE topic_id = item.topic_id AND state = 'pending' AND caused_by = 'person'
               AND message_id IS NOT NULL AND $1 = ANY (linear_session_ids)))
         FROM inbox_items item JOIN accounts ON accounts.id = item.agent_id
           JOIN topics ON topics.id = item.topic_id AND NOT is_stopped
           LEFT JOIN turns ON turns.id = turn_id AND turns.state = 'open' AND item.state = 'leased'
         WHERE item.topic_id = origin.topic_id AND item.state IN ('pending', 'leased') AND $1 = ANY (linear_session_ids)
           AND (NOT is_at_cap OR item.state = 'leased' OR caused_by = 'person')
         ORDER BY turns.id LIMIT 1) AS work,
       (SELECT coalesce(headline, 'Reading its sub-issues.') FROM issue_graphs JOIN topics ON topics.id = topic_id
         WHERE topic_id = origin.topic_id AND origin_id = $1 AND state = 'running' AND hold IS NULL AND NOT is_stopped) AS epic,
       ARRAY(SELECT id::text FROM asks WHERE topic_id = origin.topic_id AND state = 'open') AS "openAskIds",
       (SELECT json_build_object('cause', cause, 'kind', kind, 'body', body, 'detail', detail)
         FROM asks JOIN updates ON cause = 'ask/' || asks.id
         WHERE asks.topic_id = origin.topic_id AND asks.state = 'open' AND updates.state = 'sent' LIMIT 1) AS "shownAsk"
     FROM origins origin WHERE id = $1`),
    [originId],
  );
  const { due, last, shownAsk, ...row } = theRow(result);
  return {
    ...row,
    due: due.map((stored) => ({ ...stored, ...fromStored(stored), sentMsAgo: stored.sentMsAgo })),
    last: last && { cause: last.cause, phase: last.wasSent ? phaseAfter(last.kind) : 'unsure', msAgo: last.msAgo },
    shownAsk: shownAsk && fromStored(shownAsk),
  };
}

/** Those of these origins that Doorsill knows and is about to close. */
export async function originsAboutToClose(db: Queryable, originIds: string[]): Promise<Set<string>> {
  const { rows } = await db.query<{ id: string }>('SELECT id FROM origins WHERE id = ANY ($1)', [originIds]);
  const closing = new Set<string>();
  for (const { id } of rows) if (isAboutToClose(await readOriginState(db, id))) closing.add(id);
  return closing;
}
