-- Up Migration

ALTER TABLE inbox_items
  -- The turn that last cost the item an attempt, so that its runner can still give that turn back.
  ADD last_failed_turn_id uuid,
  -- Attempts that were given back in that way, and so are not among failed_attempts.
  ADD forgiven_attempts integer NOT NULL DEFAULT 0;
