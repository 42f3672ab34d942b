-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- When the write counts against its budget: when it was made, or a time ahead while it has yet to be.
-- Null for one that was refused, and for what an earlier release wrote.
ALTER TABLE forge_writes ADD counted_at timestamptz;
CREATE INDEX forge_writes_by_count ON forge_writes (counted_at);

CREATE INDEX IF NOT EXISTS forge_artifact_cursors_by_name ON forge_artifact_cursors (lower(repo), number);

-- How many unchanged artifacts the sweep has yet to read in full, after it has checked all its targets.
ALTER TABLE sweeps ADD full_reads_left integer NOT NULL DEFAULT 0;
