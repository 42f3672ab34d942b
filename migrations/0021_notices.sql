-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- These tell one time that people were needed from the next. Raising an alert that still stands changes only `raised_at`.
ALTER TABLE alerts ADD first_raised_at timestamptz NOT NULL DEFAULT now();
UPDATE alerts SET first_raised_at = raised_at;
ALTER TABLE topics ADD capped_at timestamptz;
CREATE INDEX topics_at_cap ON topics (id) WHERE is_at_cap;

CREATE TRIGGER announce AFTER INSERT OR UPDATE OF message OR DELETE ON alerts
  FOR EACH ROW EXECUTE FUNCTION announce_change('alerts');

-- Where people are told that they are needed. `url` and `secret` are read only to send.
CREATE TABLE notice_destinations (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL CHECK (kind IN ('slack', 'webhook')),
  name text NOT NULL,
  url text NOT NULL,
  secret text,
  last_sent_at timestamptz,
  -- Why the latest attempt failed, and since when none has worked. Null after one that works.
  failure text,
  failing_since timestamptz,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  UNIQUE (kind, url)
);

-- Which needs each destination knows of, so that it hears of each once.
CREATE TABLE destination_needs (
  destination_id uuid REFERENCES notice_destinations ON DELETE CASCADE,
  key text,
  -- `told` from when it is put in a notice. `refused` if the destination would not take that notice.
  state text NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'told', 'refused')),
  found_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz,
  PRIMARY KEY (destination_id, key)
);

-- The notice that is on its way. A destination has one at most, so what comes during an outage makes one digest.
CREATE TABLE notices (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  destination_id uuid NOT NULL UNIQUE REFERENCES notice_destinations ON DELETE CASCADE,
  needs jsonb NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
