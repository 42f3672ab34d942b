import type { Queryable } from '../platform/postgres/database.js';
import { firstRow, mapResult, run, type Statement } from '../platform/postgres/statement.js';
import type { Provider } from '../providers/provider.js';

interface ArtifactKey {
  provider: Provider;
  artifactId: string;
}

export function findOwnerId(db: Queryable, artifact: ArtifactKey): Promise<string | undefined> {
  return run(db, selectOwnerId(artifact));
}

export function selectOwnerId({ provider, artifactId }: ArtifactKey): Statement<string | undefined> {
  const owner = firstRow<{ agentId: string }>(
    'SELECT agent_id AS "agentId" FROM forge_authored_artifacts WHERE provider = $1 AND artifact_id = $2',
    [provider, artifactId],
  );
  return mapResult(owner, (row) => row?.agentId);
}

export async function recordOwner(
  db: Queryable,
  { provider, artifactId }: ArtifactKey,
  agentId: string,
): Promise<void> {
  await db.query(
    `INSERT INTO forge_authored_artifacts (provider, artifact_id, agent_id) VALUES ($1, $2, $3)
     ON CONFLICT (provider, artifact_id) DO UPDATE SET agent_id = $3, recorded_at = now()`,
    [provider, artifactId, agentId],
  );
}

/** The first claim stands, and an agent that has been removed makes none. */
export async function claimOwnership(
  db: Queryable,
  { provider, artifactId }: ArtifactKey,
  agentId: string,
): Promise<void> {
  await db.query(
    `INSERT INTO forge_authored_artifacts (provider, artifact_id, agent_id) SELECT $1, $2, id FROM agents WHERE id = $3
     ON CONFLICT DO NOTHING`,
    [provider, artifactId, agentId],
  );
}

/** The agent whose write a marker names, if it names one. */
export async function findWriter(
  db: Queryable,
  provider: Provider,
  marker: string,
): Promise<{ id: string; handle: string } | undefined> {
  const { rows } = await db.query<{ id: string; handle: string }>(
    `SELECT accounts.id, handle FROM forge_writes JOIN accounts ON accounts.id = agent_id
     WHERE forge_writes.id = $1 AND request ->> 'provider' = $2`,
    [/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(marker) ? marker : null, provider],
  );
  return rows[0];
}
