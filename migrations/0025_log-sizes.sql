-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- The entry's size as JSON, by which a log is capped and paged. Null for what an earlier release wrote.
ALTER TABLE turn_log ADD bytes integer;
