-- Up Migration

-- Waits for the transactions of running processes, and holds new ones back, so that no table lock below can deadlock.
SELECT pg_advisory_xact_lock(7420);

ALTER TABLE linear_agent_sessions ADD provider text NOT NULL DEFAULT 'linear';

ALTER TABLE linear_session_updates
  -- Why and when the provider last refused it. They stay after a retry, for the delivery's timeline.
  ADD refusal text,
  ADD refused_at timestamptz;
CREATE INDEX linear_session_updates_refused ON linear_session_updates (session_id) WHERE state = 'refused';

-- The core reads and writes these tables through views. The tables keep their names for processes of earlier releases.
-- A view has the columns that its table had when it was made, so replace it after adding one.
CREATE VIEW origins AS SELECT * FROM linear_agent_sessions;
CREATE VIEW origin_updates AS SELECT * FROM linear_session_updates;
CREATE VIEW issues AS SELECT * FROM linear_issues;
CREATE VIEW prompt_comments AS SELECT * FROM linear_prompt_comments;
