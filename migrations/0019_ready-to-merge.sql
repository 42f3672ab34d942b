-- Up Migration

SELECT pg_advisory_xact_lock(7420);

ALTER TABLE topic_pull_requests
  -- When the code host is next asked whether it can be merged. Null while that is known.
  ADD look_at timestamptz,
  -- How many looks have found the host still working that out.
  ADD looks integer NOT NULL DEFAULT 0,
  -- Rises with each reason to look, so that a look which was already under way does not pass for the next.
  ADD look_requests integer NOT NULL DEFAULT 0,
  -- Its head when it was last seen, and since when. Checks take a while to appear.
  ADD head_sha text,
  ADD head_seen_at timestamptz NOT NULL DEFAULT '-infinity',
  -- The state that its topic's origin was last told.
  ADD told_state text;
CREATE INDEX topic_pull_requests_to_look_at ON topic_pull_requests (topic_id) WHERE look_at IS NOT NULL;
CREATE TRIGGER announce_state AFTER UPDATE OF told_state ON topic_pull_requests
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

-- When the artifact was merged or closed.
ALTER TABLE forge_artifact_cursors ADD closed_at timestamptz;
UPDATE forge_artifact_cursors SET closed_at = to_timestamp((snapshot #>> '{times,state}')::float8 / 1000)
  WHERE snapshot #>> '{fields,state,state}' <> 'open';
