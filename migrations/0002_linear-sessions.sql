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
  topic_id uuid UNIQUE REFERENCES topics,
  -- Why it went there, in words.
  routing_reason text,
  -- An un-delegation can arrive before the delegation that it ends.
  undelegated_at timestamptz
);

-- A session of Linear's own, or a comment or label that Doorsill answers as if it were one.
CREATE TABLE linear_agent_sessions (
  id text PRIMARY KEY,
  issue_id text REFERENCES linear_issues,
  creator_id text,
  -- Null while the session could not be placed, as when no agent is registered.
  topic_id uuid REFERENCES topics,
  -- For a comment or label: the comment to react to, and the thread to answer in.
  thread jsonb,
  is_delegation boolean NOT NULL DEFAULT false,
  -- When it began in Linear.
  created_at timestamptz NOT NULL
);
CREATE INDEX linear_agent_sessions_by_topic ON linear_agent_sessions (topic_id, created_at);

-- What a session's workflow tells Linear, in order of position.
CREATE TABLE linear_session_updates (
  position bigint GENERATED ALWAYS AS IDENTITY,
  session_id text REFERENCES linear_agent_sessions,
  -- Names the row that caused it. The Linear activity's ID derives from this.
  cause text,
  -- A `prompt` is never sent. It records that a person spoke, which changes the session's state too.
  kind text NOT NULL CHECK (kind IN
    ('thought', 'action', 'news', 'elicitation', 'response', 'error', 'link', 'plan', 'start_issue', 'prompt')),
  body text NOT NULL,
  detail jsonb NOT NULL DEFAULT '{}',
  state text NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'sent', 'skipped', 'refused')),
  has_failed boolean NOT NULL DEFAULT false,
  -- When it was first tried, or a plan last. One that was tried and then skipped may have reached Linear.
  sent_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (session_id, cause)
);
CREATE INDEX linear_session_updates_due ON linear_session_updates (session_id, position) WHERE state = 'due';
CREATE INDEX linear_session_updates_by_time ON linear_session_updates (sent_at);

-- One mention comes as a comment and as a session event. Whichever is first makes the message.
CREATE TABLE linear_prompt_comments (
  comment_id text PRIMARY KEY,
  message_id uuid NOT NULL REFERENCES messages
);

-- Events too large for a workflow's history, by the SHA-256 of their JSON.
CREATE TABLE claim_checks (
  id text PRIMARY KEY,
  content text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
