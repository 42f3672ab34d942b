-- Up Migration

CREATE TABLE accounts (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  handle text NOT NULL CHECK (handle = lower(handle)),
  kind text NOT NULL CHECK (kind IN ('user', 'agent', 'system')),
  created_at timestamptz NOT NULL DEFAULT now(),
  -- A removed account stays, as the author of its messages. Its handle is free again.
  removed_at timestamptz
);
CREATE UNIQUE INDEX accounts_by_handle ON accounts (handle) WHERE removed_at IS NULL;

INSERT INTO accounts (id, handle, kind) VALUES
  ('00000000-0000-4000-8000-000000000001', 'doorsill', 'system'),
  ('00000000-0000-4000-8000-000000000002', 'linear', 'system');

CREATE TABLE tokens (
  sha256 bytea PRIMARY KEY,
  account_id uuid NOT NULL UNIQUE REFERENCES accounts
);

CREATE TABLE agents (
  id uuid PRIMARY KEY REFERENCES accounts,
  role text NOT NULL CHECK (role IN ('manager', 'peer')),
  parent_id uuid REFERENCES agents,
  CHECK (parent_id IS NOT NULL OR role = 'manager')
);
CREATE UNIQUE INDEX agents_have_one_supervisor ON agents ((true)) WHERE parent_id IS NULL;

CREATE TABLE channels (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('home', 'routing')),
  agent_id uuid NOT NULL REFERENCES agents ON DELETE CASCADE,
  UNIQUE (agent_id, kind)
);

CREATE TABLE channel_members (
  channel_id uuid REFERENCES channels ON DELETE CASCADE,
  account_id uuid REFERENCES accounts,
  PRIMARY KEY (channel_id, account_id)
);

CREATE TABLE topics (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  channel_id uuid NOT NULL REFERENCES channels,
  name text NOT NULL,
  handed_off_by uuid REFERENCES accounts,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX topics_by_name ON topics (channel_id, lower(name));

CREATE TABLE messages (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  position bigint GENERATED ALWAYS AS IDENTITY,
  topic_id uuid NOT NULL REFERENCES topics,
  author_id uuid NOT NULL REFERENCES accounts,
  client_request_id text NOT NULL,
  text text NOT NULL,
  -- The person who wrote bridged text.
  on_behalf_of text,
  -- When it was written at its source, which can be long before it arrived.
  source_at timestamptz NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (author_id, client_request_id)
);
CREATE INDEX messages_by_topic ON messages (topic_id, position);

CREATE TABLE turns (
  id uuid PRIMARY KEY,
  agent_id uuid NOT NULL REFERENCES accounts,
  topic_id uuid NOT NULL REFERENCES topics,
  state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'completed', 'failed', 'expired', 'cancelled')),
  lease_expires_at timestamptz NOT NULL,
  error text,
  started_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz,
  -- Set by the turn's workflow when it has nothing more to do for these rows.
  settled_at timestamptz,
  -- A turn that is backing off still holds its topic, so that newer items cannot overtake its own.
  holds_topic boolean NOT NULL GENERATED ALWAYS AS (
    state = 'open' OR (state IN ('failed', 'expired') AND settled_at IS NULL)
  ) STORED
);
CREATE UNIQUE INDEX turns_one_per_agent_and_topic ON turns (agent_id, topic_id) WHERE holds_topic;

CREATE TABLE inbox_items (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  position bigint GENERATED ALWAYS AS IDENTITY,
  agent_id uuid NOT NULL REFERENCES accounts,
  topic_id uuid NOT NULL REFERENCES topics,
  message_id uuid NOT NULL REFERENCES messages,
  source_at timestamptz NOT NULL,
  size_bytes integer NOT NULL,
  -- The Linear sessions that wait for the answer to this item.
  linear_session_ids text[] NOT NULL DEFAULT '{}',
  state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'leased', 'done', 'parked', 'handed_off')),
  failed_attempts integer NOT NULL DEFAULT 0,
  -- The latest turn that held it.
  turn_id uuid REFERENCES turns,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (message_id, agent_id)
);
CREATE INDEX inbox_items_pending ON inbox_items (agent_id, position) WHERE state = 'pending';
CREATE INDEX inbox_items_unfinished ON inbox_items (agent_id, topic_id) WHERE state IN ('pending', 'leased', 'parked');
CREATE INDEX inbox_items_by_turn ON inbox_items (turn_id) WHERE turn_id IS NOT NULL;

-- Triggers, so that no way of making work available can forget to wake the agent's long poll.
CREATE FUNCTION wake_agent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_ups', NEW.agent_id::text);
  RETURN NULL;
END $$;

CREATE TRIGGER item_pending AFTER INSERT OR UPDATE ON inbox_items
  FOR EACH ROW WHEN (NEW.state = 'pending') EXECUTE FUNCTION wake_agent();
CREATE TRIGGER topic_released AFTER UPDATE ON turns
  FOR EACH ROW WHEN (OLD.holds_topic AND NOT NEW.holds_topic) EXECUTE FUNCTION wake_agent();
