-- Up Migration

-- What Doorsill knows of each artifact or container that has a subscriber.
CREATE TABLE forge_artifact_cursors (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  provider text NOT NULL CHECK (provider IN ('linear', 'github')),
  scope text NOT NULL CHECK (scope IN ('artifact', 'container')),
  kind text NOT NULL CHECK (kind IN ('issue', 'pull_request')),
  -- Stable IDs alone. GitHub: `<repository ID>/<number>`, or a repository ID. Linear: an issue's or project's UUID.
  artifact_id text NOT NULL,
  repo_id text,
  node_id text,
  -- What it was last called.
  repo text NOT NULL,
  number integer,
  snapshot jsonb NOT NULL,
  revision text NOT NULL,
  etags jsonb NOT NULL DEFAULT '{}',
  -- The provider's summary of it from just before the last read. A sweep reads it again when that differs.
  pulse text,
  -- When a read was last tried, so that one which always fails cannot keep the head of the line.
  read_at timestamptz NOT NULL DEFAULT now(),
  last_sweep_id bigint NOT NULL DEFAULT 0,
  -- Since when the provider has refused every read, and whether people and agents have been told of that.
  refused_since timestamptz,
  refusal_reported boolean NOT NULL DEFAULT false,
  UNIQUE (provider, artifact_id, scope, kind)
);
CREATE INDEX forge_artifact_cursors_by_head ON forge_artifact_cursors (repo_id, (snapshot #>> '{fields,head}'));

-- Orders reads by when they began, on one clock for all processes.
CREATE SEQUENCE forge_read_tickets;

CREATE TABLE forge_container_members (
  cursor_id uuid REFERENCES forge_artifact_cursors ON DELETE CASCADE,
  artifact_id text,
  PRIMARY KEY (cursor_id, artifact_id)
);

CREATE TABLE agent_forge_subscriptions (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  agent_id uuid NOT NULL REFERENCES agents,
  cursor_id uuid NOT NULL REFERENCES forge_artifact_cursors,
  topic_id uuid NOT NULL REFERENCES topics,
  -- Null until the read that follows subscribing has committed.
  delivered_revision text,
  delivered_sequence integer NOT NULL DEFAULT 0,
  last_sequence integer NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (cursor_id, agent_id)
);
CREATE INDEX agent_forge_subscriptions_by_agent ON agent_forge_subscriptions (agent_id, topic_id);

CREATE TABLE forge_notifications (
  id uuid PRIMARY KEY,
  -- An inbox item outlives its subscription.
  subscription_id uuid REFERENCES agent_forge_subscriptions ON DELETE SET NULL,
  sequence integer NOT NULL,
  revision text NOT NULL,
  -- Null for a change that tells this subscriber nothing. It has no inbox item, and counts as acknowledged.
  content jsonb,
  -- For a catch-up: its acknowledgement stands for the parked notifications up to this one.
  closes_through integer,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (subscription_id, sequence)
);

ALTER TABLE inbox_items
  ALTER message_id DROP NOT NULL,
  ADD notification_id uuid UNIQUE REFERENCES forge_notifications,
  ADD CHECK (num_nonnulls(message_id, notification_id) = 1),
  -- Set on the parts of a review, which wait for each other.
  ADD held_until timestamptz;

CREATE TABLE sweeps (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  -- The first run of its workflow, so that a repeated start makes one row.
  run_id text NOT NULL UNIQUE,
  started_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz,
  -- A target that was last read at or before this is read, whatever its pulse says.
  rotate_through timestamptz NOT NULL,
  total integer NOT NULL,
  targets integer NOT NULL DEFAULT 0,
  requests integer NOT NULL DEFAULT 0,
  not_modified integer NOT NULL DEFAULT 0,
  diffs integer NOT NULL DEFAULT 0,
  catch_ups integer NOT NULL DEFAULT 0,
  -- Linear sessions, prompts and stops.
  recovered integer NOT NULL DEFAULT 0,
  failures integer NOT NULL DEFAULT 0,
  -- For each provider, or `github/<owner>`, that it gave up on, why.
  cut_short jsonb NOT NULL DEFAULT '{}'
);
