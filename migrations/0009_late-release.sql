-- Up Migration

-- The turn that last cost the item an attempt, so that its runner can still give that turn back.
ALTER TABLE inbox_items ADD last_failed_turn_id uuid;
