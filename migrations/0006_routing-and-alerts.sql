-- Up Migration

CREATE TABLE routing_rules (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL CHECK (kind IN ('label', 'project', 'team')),
  -- What it was called when the rule was made. Only the IDs are matched, so a rename changes nothing.
  name text NOT NULL,
  linear_ids text[] NOT NULL,
  agent_id uuid NOT NULL REFERENCES agents,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- What an operator has to look at. Each stays until it is dismissed.
CREATE TABLE alerts (
  id text PRIMARY KEY,
  message text NOT NULL,
  remedy text NOT NULL,
  raised_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE installation (
  is_the_row boolean PRIMARY KEY DEFAULT true CHECK (is_the_row),
  -- Nothing from before this is recovered.
  first_started_at timestamptz NOT NULL DEFAULT now(),
  -- When the last sweep began that looked through all of Linear's sessions.
  sessions_checked_at timestamptz
);
INSERT INTO installation DEFAULT VALUES;
