-- Up Migration

CREATE TABLE forge_authored_artifacts (
  provider text CHECK (provider IN ('linear', 'github')),
  -- The provider's stable ID, never a key or number that a move or rename changes.
  artifact_id text,
  agent_id uuid NOT NULL REFERENCES agents,
  recorded_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (provider, artifact_id)
);

CREATE TABLE linear_issues (
  id text PRIMARY KEY,
  identifier text,
  title text,
  url text,
  -- When the newest event that described it was written.
  described_at timestamptz NOT NULL DEFAULT '-infinity',
  -- Set once the issue is placed. It is not routed again.
  topic_id uuid UNIQUE REFERENCES topics
);

CREATE TABLE linear_agent_sessions (
  id text PRIMARY KEY,
  issue_id text REFERENCES linear_issues,
  creator_id text,
  -- Null while the session could not be placed, as when no agent is registered.
  topic_id uuid REFERENCES topics,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX linear_agent_sessions_by_topic ON linear_agent_sessions (topic_id, created_at);

-- What a session's workflow tells Linear, in order of position.
CREATE TABLE linear_session_updates (
  position bigint GENERATED ALWAYS AS IDENTITY,
  session_id text REFERENCES linear_agent_sessions,
  -- Names the row that caused it. The Linear activity's ID derives from this.
  cause text,
  kind text NOT NULL CHECK (kind IN ('thought', 'link', 'response', 'error')),
  body text NOT NULL,
  state text NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'sent', 'skipped', 'refused')),
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (session_id, cause)
);
CREATE INDEX linear_session_updates_due ON linear_session_updates (session_id, position) WHERE state = 'due';

-- Events too large for a workflow's history, by the SHA-256 of their JSON.
CREATE TABLE claim_checks (
  id text PRIMARY KEY,
  content text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
