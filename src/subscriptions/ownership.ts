import type { Queryable } from '../platform/postgres/database.js';

interface ArtifactKey {
  provider: 'linear' | 'github';
  artifactId: string;
}

export async function findOwnerId(db: Queryable, { provider, artifactId }: ArtifactKey): Promise<string | undefined> {
  const { rows } = await db.query<{ agentId: string }>(
    'SELECT agent_id AS "agentId" FROM forge_authored_artifacts WHERE provider = $1 AND artifact_id = $2',
    [provider, artifactId],
  );
  return rows[0]?.agentId;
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
