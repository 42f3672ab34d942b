-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- Parked notifications that an acknowledged catch-up already stands for.
UPDATE inbox_items parked SET state = 'done'
  FROM forge_notifications covered
  WHERE parked.state = 'parked' AND covered.id = parked.notification_id AND EXISTS (
    SELECT FROM forge_notifications catch_up JOIN inbox_items finished ON finished.notification_id = catch_up.id
    WHERE catch_up.subscription_id = covered.subscription_id AND catch_up.closes_through >= covered.sequence
      AND finished.state = 'done');

-- Each attempt at a step of a delivery's workflow.
CREATE TABLE delivery_steps (
  position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  delivery_id text NOT NULL,
  run_id text NOT NULL,
  activity text NOT NULL,
  started_at timestamptz NOT NULL,
  failure text,
  -- What it put in inboxes.
  message_id uuid,
  notification_ids uuid[] NOT NULL DEFAULT '{}'
);
CREATE INDEX delivery_steps_by_delivery ON delivery_steps (delivery_id);

-- For an item that a hand-off cut short: the note in which it went on to the next agent.
ALTER TABLE inbox_items ADD carried_by uuid;

-- Each change of an item's state or agent. A trigger writes it, so that no way of changing an item can forget to.
CREATE TABLE inbox_item_events (
  item_id uuid REFERENCES inbox_items ON DELETE CASCADE,
  position bigint GENERATED ALWAYS AS IDENTITY,
  happened_at timestamptz NOT NULL DEFAULT now(),
  old_state text NOT NULL,
  new_state text NOT NULL,
  old_agent_id uuid NOT NULL,
  new_agent_id uuid NOT NULL,
  turn_id uuid,
  PRIMARY KEY (item_id, position)
);

CREATE FUNCTION record_item_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO inbox_item_events (item_id, old_state, new_state, old_agent_id, new_agent_id, turn_id)
    VALUES (NEW.id, OLD.state, NEW.state, OLD.agent_id, NEW.agent_id, coalesce(NEW.turn_id, OLD.turn_id));
  RETURN NULL;
END $$;
CREATE TRIGGER record_event AFTER UPDATE OF state, agent_id ON inbox_items
  FOR EACH ROW WHEN (OLD.state <> NEW.state OR OLD.agent_id <> NEW.agent_id) EXECUTE FUNCTION record_item_event();
