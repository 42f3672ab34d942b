-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- The workflow runs whose recovered work the sweep has counted, since a step can be done twice.
ALTER TABLE sweeps ADD counted_runs text[] NOT NULL DEFAULT '{}';

-- Null for a token that has never been replaced, or was by an earlier release.
ALTER TABLE tokens ADD rotated_at timestamptz;
