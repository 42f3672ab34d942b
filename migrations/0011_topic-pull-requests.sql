-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- A topic's own pull requests. A row outlives hand-offs, removals and unsubscribing, and keeps its cursor alive.
CREATE TABLE topic_pull_requests (
  topic_id uuid REFERENCES topics,
  cursor_id uuid REFERENCES forge_artifact_cursors ON DELETE CASCADE,
  -- The agent that answers for it now.
  agent_id uuid NOT NULL REFERENCES accounts,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (topic_id, cursor_id)
);
CREATE INDEX topic_pull_requests_by_cursor ON topic_pull_requests (cursor_id);
CREATE TRIGGER announce AFTER INSERT ON topic_pull_requests
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce_end AFTER DELETE ON topic_pull_requests
  FOR EACH ROW EXECUTE FUNCTION announce_change('left topic');

CREATE FUNCTION announce_pull_request() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM announce('topic', topic_id) FROM topic_pull_requests WHERE cursor_id = NEW.id;
  RETURN NULL;
END $$;
CREATE TRIGGER announce_to_owners AFTER UPDATE OF revision ON forge_artifact_cursors
  FOR EACH ROW WHEN (OLD.revision <> NEW.revision AND NEW.kind = 'pull_request') EXECUTE FUNCTION announce_pull_request();

INSERT INTO topic_pull_requests (topic_id, cursor_id, agent_id, created_at)
  SELECT topic_id, cursor_id, agent_id, created_at
  FROM agent_forge_subscriptions JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id
  WHERE is_linked AND kind = 'pull_request' AND scope = 'artifact' ORDER BY created_at
  ON CONFLICT DO NOTHING;

-- A process of an earlier release, during a rolling restart, records a link only in is_linked.
CREATE FUNCTION relate_linked_pull_request() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO topic_pull_requests (topic_id, cursor_id, agent_id)
    SELECT NEW.topic_id, id, NEW.agent_id FROM forge_artifact_cursors
    WHERE id = NEW.cursor_id AND kind = 'pull_request' AND scope = 'artifact'
    ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER linked AFTER INSERT OR UPDATE OF is_linked ON agent_forge_subscriptions
  FOR EACH ROW WHEN (NEW.is_linked) EXECUTE FUNCTION relate_linked_pull_request();

-- Such a process hands a pull request on only by moving its subscription.
CREATE FUNCTION follow_linked_subscription() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE topic_pull_requests SET agent_id = NEW.agent_id
    WHERE topic_id = OLD.topic_id AND cursor_id = OLD.cursor_id AND agent_id = OLD.agent_id;
  RETURN NULL;
END $$;
CREATE TRIGGER passed AFTER UPDATE OF agent_id ON agent_forge_subscriptions
  FOR EACH ROW WHEN (OLD.is_linked) EXECUTE FUNCTION follow_linked_subscription();

-- An agent hears of an artifact in one topic. These are its other topics that want to, in case they part ways.
CREATE TABLE shadowed_subscriptions (
  agent_id uuid REFERENCES agents ON DELETE CASCADE,
  cursor_id uuid REFERENCES forge_artifact_cursors ON DELETE CASCADE,
  topic_id uuid REFERENCES topics,
  PRIMARY KEY (cursor_id, agent_id, topic_id)
);
CREATE TRIGGER announce AFTER INSERT ON shadowed_subscriptions
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

-- It has been linked, and its topic has yet to hear what was said before that.
ALTER TABLE agent_forge_subscriptions ADD wants_replay boolean NOT NULL DEFAULT false;

-- The writer served the topic when it asked for the write, and was not a guest there.
ALTER TABLE forge_writes ADD as_topic_agent boolean NOT NULL DEFAULT false;

-- An agent that has inherited a guest's subscriptions or branches is a guest there too.
INSERT INTO topic_guests
  SELECT topic_id, held.agent_id
  FROM (SELECT topic_id, agent_id FROM agent_forge_subscriptions UNION SELECT topic_id, agent_id FROM registered_branches) held
    JOIN topics ON topics.id = topic_id JOIN channels ON channels.id = channel_id
  WHERE channels.agent_id <> held.agent_id
  ON CONFLICT DO NOTHING;
