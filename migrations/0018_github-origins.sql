-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- No agent or user can have a dot in its handle, so this takes nobody's.
INSERT INTO accounts (id, handle, kind) VALUES ('00000000-0000-4000-8000-000000000003', 'github.app', 'system');

ALTER TABLE linear_issues ADD provider text NOT NULL DEFAULT 'linear';
CREATE OR REPLACE VIEW issues AS SELECT * FROM linear_issues;

-- Until then, its last try may yet take effect at a provider that would not know a repeat.
ALTER TABLE linear_session_updates ADD unsettled_until timestamptz;
CREATE OR REPLACE VIEW origin_updates AS SELECT * FROM linear_session_updates;

ALTER TABLE routing_rules DROP CONSTRAINT routing_rules_kind_check,
  ADD CONSTRAINT routing_rules_kind_check CHECK (kind IN ('label', 'project', 'team', 'repository'));

-- Someone else's open pull request, on which a topic was asked to work.
CREATE TABLE visited_pull_requests (
  topic_id uuid PRIMARY KEY REFERENCES topics,
  repo_id text NOT NULL,
  repo text NOT NULL,
  number integer NOT NULL,
  base text NOT NULL,
  -- Null if the agent may only read it.
  branch text,
  is_from_fork boolean NOT NULL
);

-- How far a sweep has read the App's list of its deliveries.
ALTER TABLE installation ADD webhooks_checked_at timestamptz;
-- An upgrade does not go back for what earlier sweeps have healed.
UPDATE installation SET webhooks_checked_at = now();
