import type { Queryable } from '../platform/postgres/database.js';
import { type Channel, sightingSeconds } from './channel.js';

const seenLately = (agentId: string): string => `EXISTS (SELECT FROM agent_sightings
  WHERE agent_id = ${agentId} AND seen_at > now() - make_interval(secs => ${sightingSeconds.lasts}))`;

/** Browsers hear only of an agent that has come back. */
export async function noteSighting(db: Queryable, agentId: string): Promise<void> {
  await db.query(
    `WITH noted AS (INSERT INTO agent_sightings VALUES ($1) ON CONFLICT (agent_id) DO UPDATE SET seen_at = now())
     SELECT announce('presence') WHERE NOT ${seenLately('$1')}`,
    [agentId],
  );
}

/** In the order in which their agents were added. A turn that waits for permission is not work. */
export async function listChannels(db: Queryable): Promise<Channel[]> {
  const { rows } = await db.query<Channel>(
    `SELECT channels.id, name, channels.kind, json_build_object(
       'handle', accounts.handle, 'role', role, 'parent', parent.handle, 'status', CASE
         WHEN EXISTS (SELECT FROM turns WHERE agent_id = agents.id AND holds_topic AND state = 'open'
           AND NOT EXISTS (SELECT FROM asks WHERE waiting_turn_id = turns.id AND asks.state = 'open')) THEN 'working'
         WHEN EXISTS (SELECT FROM asks WHERE agent_id = agents.id AND state = 'open') THEN 'waiting'
         WHEN ${seenLately('agents.id')} THEN 'online' ELSE 'offline' END) AS agent
     FROM channels JOIN agents ON agents.id = agent_id JOIN accounts ON accounts.id = agents.id
       LEFT JOIN accounts parent ON parent.id = parent_id
     ORDER BY accounts.created_at, channels.kind DESC`,
  );
  return rows;
}
