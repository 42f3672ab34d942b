// What providers have refused to take. Health, Retry and `doctor` read these rows, and never a workflow's outcome.
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import { derivedCauses } from './next-move.js';
import { type OriginLabel, selectLabels } from './origins.js';
import { setsStateSql } from './stored-update.js';

export interface RefusedOrigin extends OriginLabel {
  /** The provider's latest reason. */
  refusal: string;
  since: Date;
  refusedAt: Date;
}

/** As long as Temporal keeps a failed delivery. */
const listedDays = 30;

/**
 * SQL over `origin_updates lost`: it would mislead if it were sent now. An answer never does. Progress, a stop, an
 * error and most news do once something later has been said, and a question does once its ask is closed.
 */
const isOutdated = `(
  (kind = 'elicitation' AND NOT EXISTS (SELECT FROM asks WHERE id = (detail ->> 'askId')::uuid AND asks.state = 'open'))
  OR ((kind IN ('thought', 'action', 'error') OR detail ? 'stopped' OR detail ->> 'action' IN ('Opened', 'Holding')
      OR split_part(cause, '/', 1) IN (${derivedCauses.map((cause) => `'${cause}'`).join(', ')})) IS TRUE
    AND EXISTS (
      SELECT FROM origin_updates WHERE session_id = lost.session_id AND position > lost.position
        AND state = 'sent' AND ${setsStateSql})))`;

/** The origins that lack something which was refused and is still true, the latest first. */
export function listRefusedOrigins(db: Queryable, request: PageRequest): Promise<Page<RefusedOrigin>> {
  return readPage(
    db,
    { by: ['latest', 'origin.id'], descending: true },
    request,
    [listedDays],
    ({ key, rest }) => `WITH refused AS (
       SELECT session_id, min(created_at) AS since, max(coalesce(refused_at, created_at)) AS latest,
         (array_agg(refusal ORDER BY kind = 'response' AND NOT detail ? 'formality' DESC, position))[1] AS refusal
       FROM origin_updates lost
       WHERE state = 'refused' AND coalesce(refused_at, created_at) > now() - make_interval(days => $1)
         AND NOT ${isOutdated}
       GROUP BY session_id)
     ${selectLabels(
       'refused JOIN LATERAL (SELECT * FROM origins WHERE id = session_id LIMIT 1) origin ON true',
       `, since, latest AS "refusedAt", coalesce(refusal, 'It was refused.') AS refusal, ${key}`,
     )}
     WHERE true ${rest}`,
  );
}

/** Makes what was refused due again. Returns the origin, if anything was. */
export function retryRefusedUpdates(db: Database, originId: string): Promise<OriginLabel | undefined> {
  return transaction(db, async (tx) => {
    const { rowCount } = await tx.query(
      `UPDATE origin_updates lost SET state = 'due' WHERE session_id = $1 AND state = 'refused' AND NOT ${isOutdated}`,
      [originId],
    );
    if (!rowCount) return undefined;
    // These would follow the answer and contradict it. Any that is still true is made again.
    await tx.query(
      `DELETE FROM origin_updates
       WHERE session_id = $1 AND state = 'due' AND split_part(cause, '/', 1) = ANY ($2)`,
      [originId, [...derivedCauses, 'refused']],
    );
    return theRow(await tx.query<OriginLabel>(`${selectLabels('origins origin')} WHERE origin.id = $1`, [originId]));
  });
}
