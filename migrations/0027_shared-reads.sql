-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- One delivery at a time reads a part of an artifact, on behalf of all the events that call for that.
CREATE TABLE shared_reads (
  cursor_id uuid NOT NULL REFERENCES forge_artifact_cursors ON DELETE CASCADE,
  part text NOT NULL,
  -- The delivery that will read. Its claim lapses, in case someone terminates its workflow.
  reader text NOT NULL,
  claimed_until timestamptz NOT NULL,
  -- Another delivery, which reads if that claim lapses.
  standby text,
  -- Counts the calls for a read, so that the reader can tell whether one came while it was reading.
  asks bigint NOT NULL DEFAULT 1,
  -- What the read must show, if it does not lag behind those events.
  not_before float8 NOT NULL,
  finished_suite_ids text[] NOT NULL,
  -- Each request moves this on. Reads wait while it is too far ahead.
  paid_until timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (cursor_id, part)
);
