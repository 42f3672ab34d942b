-- Up Migration

ALTER TABLE accounts ADD is_admin boolean NOT NULL DEFAULT false CHECK (kind = 'user' OR NOT is_admin);

ALTER TABLE topics
  -- When the latest stop happened at its source. A prompt written before then is dropped, however late it comes.
  ADD stopped_at timestamptz,
  ADD is_stopped boolean NOT NULL DEFAULT false,
  -- Turns in a row that agents and bots caused.
  ADD automatic_turns integer NOT NULL DEFAULT 0,
  ADD is_at_cap boolean NOT NULL DEFAULT false;

ALTER TABLE inbox_items
  -- Null when the provider does not say who caused it.
  ADD caused_by text CHECK (caused_by IN ('person', 'machine')),
  DROP CONSTRAINT inbox_items_state_check,
  ADD CHECK (state IN ('pending', 'leased', 'done', 'parked', 'handed_off', 'dropped'));
CREATE INDEX inbox_items_unfinished_by_topic ON inbox_items (topic_id) WHERE state IN ('pending', 'leased', 'parked');

CREATE FUNCTION wake_agents_of_topic() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_ups', agent_id::text) FROM inbox_items WHERE topic_id = NEW.id AND state = 'pending';
  RETURN NULL;
END $$;

CREATE TRIGGER topic_resumed AFTER UPDATE ON topics
  FOR EACH ROW WHEN (OLD.is_stopped > NEW.is_stopped OR OLD.is_at_cap > NEW.is_at_cap)
  EXECUTE FUNCTION wake_agents_of_topic();

-- Agents that a mention has called into a topic of another agent's channel.
CREATE TABLE topic_guests (
  topic_id uuid REFERENCES topics,
  agent_id uuid REFERENCES accounts,
  PRIMARY KEY (topic_id, agent_id)
);

-- An ask is a message, and has that message's ID.
CREATE TABLE asks (
  id uuid PRIMARY KEY REFERENCES messages,
  topic_id uuid NOT NULL REFERENCES topics,
  agent_id uuid NOT NULL REFERENCES accounts,
  questions jsonb NOT NULL,
  -- Set for a request for permission: that turn is waiting, and reads the answer from here.
  waiting_turn_id uuid REFERENCES turns,
  state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'answered', 'abandoned')),
  answers text[],
  answered_by text,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX asks_open ON asks (topic_id) WHERE state = 'open';

CREATE TRIGGER ask_settled AFTER UPDATE ON asks FOR EACH ROW EXECUTE FUNCTION wake_agent();

CREATE SEQUENCE turn_log_versions;

CREATE TABLE turn_log (
  turn_id uuid REFERENCES turns,
  -- The runner's name for the entry. Sending it again replaces it.
  key text,
  position bigint GENERATED ALWAYS AS IDENTITY,
  -- Rises with each replacement, so that a reader can ask for what has changed.
  version bigint NOT NULL DEFAULT nextval('turn_log_versions'),
  entry jsonb NOT NULL,
  PRIMARY KEY (turn_id, key)
);
CREATE INDEX turns_by_topic ON turns (topic_id, started_at);
