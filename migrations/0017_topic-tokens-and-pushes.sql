-- Up Migration

SELECT pg_advisory_xact_lock(7420);

CREATE TABLE topic_tokens (
  topic_id uuid REFERENCES topics,
  agent_id uuid REFERENCES agents ON DELETE CASCADE,
  -- The token is made from this and the agent's own token, so asking again gives the same one.
  salt text NOT NULL,
  sha256 bytea NOT NULL UNIQUE,
  -- It is good only while this is the hash of its agent's token.
  parent_sha256 bytea NOT NULL,
  PRIMARY KEY (topic_id, agent_id)
);

-- A trigger, so that a hand-off by a server of the last release ends the token too.
CREATE FUNCTION end_topic_token() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM topic_tokens
    WHERE topic_id = OLD.id AND agent_id = (SELECT agent_id FROM channels WHERE id = OLD.channel_id);
  RETURN NULL;
END $$;
CREATE TRIGGER end_token AFTER UPDATE OF channel_id ON topics
  FOR EACH ROW WHEN (OLD.channel_id <> NEW.channel_id) EXECUTE FUNCTION end_topic_token();

-- One row for each ref of a push through the git gateway, written before any of it is sent on.
CREATE TABLE pushes (
  id uuid,
  ref text,
  topic_id uuid NOT NULL REFERENCES topics,
  agent_id uuid NOT NULL REFERENCES accounts,
  repo text NOT NULL,
  old_sha text NOT NULL,
  new_sha text NOT NULL,
  state text NOT NULL DEFAULT 'unconfirmed' CHECK (state IN ('unconfirmed', 'accepted', 'refused')),
  reason text,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (id, ref)
);
CREATE INDEX pushes_by_topic ON pushes (topic_id, created_at);
