-- Up Migration

-- When a webhook last came to each end, so that `doctor` can tell silence from a wrong secret.
CREATE TABLE last_webhooks (
  provider text,
  outcome text,
  received_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (provider, outcome)
);

-- Deleting a turn looks here.
CREATE INDEX asks_by_waiting_turn ON asks (waiting_turn_id) WHERE waiting_turn_id IS NOT NULL;
