-- Up Migration

-- `github:owner/name`, `github:owner/*` or `linear:key`, in lower case. Null allows all that the apps can reach.
ALTER TABLE agents ADD limits text[];

ALTER TABLE topics ADD tools_listed_at timestamptz;

-- The pull request or issue is the topic's own work, and not one that it only watches.
ALTER TABLE agent_forge_subscriptions ADD is_linked boolean NOT NULL DEFAULT false;

-- Written before the provider is called, so that the write is recognised however soon its webhook comes.
CREATE TABLE forge_writes (
  -- In the stamp's marker on GitHub, and the ID of what is created on Linear.
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  agent_id uuid NOT NULL REFERENCES accounts,
  request_id text NOT NULL,
  topic_id uuid REFERENCES topics,
  request jsonb NOT NULL,
  -- The last moment at which a call may have been on its way to the provider.
  attempted_at timestamptz,
  result jsonb,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (agent_id, request_id)
);

CREATE TABLE registered_branches (
  repo_id text,
  branch text,
  repo text NOT NULL,
  topic_id uuid NOT NULL REFERENCES topics,
  agent_id uuid NOT NULL REFERENCES agents,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- When a sweep last looked for its pull requests.
  checked_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (repo_id, branch)
);
CREATE INDEX registered_branches_by_topic ON registered_branches (topic_id);
