-- Up Migration

-- Work that recurs. Each has a Temporal Schedule, which a sweep makes again from this row if it is missing.
CREATE TABLE jobs (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL UNIQUE,
  agent_id uuid NOT NULL REFERENCES accounts,
  cron text NOT NULL,
  time_zone text NOT NULL,
  text text NOT NULL,
  is_paused boolean NOT NULL DEFAULT false,
  -- Every time that was due up to this has been dealt with.
  handled_through timestamptz NOT NULL DEFAULT now(),
  last_topic_id uuid REFERENCES topics,
  -- Set when a run was left out because the one before it had not finished, until the next run.
  skipped_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now()
);
