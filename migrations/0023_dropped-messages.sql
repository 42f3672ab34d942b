-- Up Migration

SELECT pg_advisory_xact_lock(7420);

CREATE INDEX inbox_items_dropped ON inbox_items (topic_id) WHERE state = 'dropped' AND message_id IS NOT NULL;
