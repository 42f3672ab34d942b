-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- What insights count. None of it is pruned. Triggers write it, so processes of the last release record it too.
-- The two tables have no foreign key, so that adding a row waits for no lock.

CREATE TABLE first_turns (
  topic_id uuid,
  agent_id uuid,
  started_at timestamptz NOT NULL,
  PRIMARY KEY (topic_id, agent_id)
);
CREATE INDEX first_turns_by_time ON first_turns (started_at);

CREATE FUNCTION record_first_turn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO first_turns VALUES (NEW.topic_id, NEW.agent_id, NEW.started_at) ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER record_first AFTER INSERT ON turns FOR EACH ROW EXECUTE FUNCTION record_first_turn();

-- Turns from before usage was recorded count as turns of unknown cost.
INSERT INTO turn_usage SELECT id, agent_id, topic_id, started_at FROM turns
  WHERE settled_at IS NOT NULL AND deferral IS NULL ON CONFLICT DO NOTHING;
CREATE INDEX turn_usage_by_time ON turn_usage (started_at);

-- Where a first turn has been pruned, the agent's first message stands for it.
INSERT INTO first_turns
  SELECT topic_id, agent_id, min(started_at) FROM (
    SELECT topic_id, agent_id, started_at FROM turns
    UNION ALL SELECT topic_id, agent_id, started_at FROM turn_usage
    UNION ALL SELECT topic_id, author_id, messages.created_at FROM messages JOIN accounts ON accounts.id = author_id
      WHERE kind = 'agent' AND client_request_id LIKE 'turn/%') known
  GROUP BY topic_id, agent_id;

-- When a pull request was opened. Until its provider has said, this is when Doorsill first knew of it.
ALTER TABLE forge_artifact_cursors ADD opened_at timestamptz NOT NULL DEFAULT now();
UPDATE forge_artifact_cursors cursor SET opened_at = coalesce(
    to_timestamp((etags #>> ARRAY['/pulls/' || number, 'kept', 'created_at'])::float8 / 1000),
    least(closed_at, opened_at, (SELECT min(created_at) FROM topic_pull_requests WHERE cursor_id = cursor.id)))
  WHERE kind = 'pull_request' AND scope = 'artifact';
CREATE INDEX pull_requests_by_opening ON forge_artifact_cursors (opened_at) WHERE kind = 'pull_request';
CREATE INDEX pull_requests_by_closing ON forge_artifact_cursors (closed_at) WHERE kind = 'pull_request';

-- The agent that opened or linked it. Unlike agent_id, no hand-off or removal changes this.
ALTER TABLE topic_pull_requests ADD first_agent_id uuid;
UPDATE topic_pull_requests own SET first_agent_id = coalesce(
  (SELECT authored.agent_id FROM forge_authored_artifacts authored JOIN forge_artifact_cursors cursor USING (provider, artifact_id)
   WHERE cursor.id = own.cursor_id), agent_id);

CREATE FUNCTION record_first_agent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.first_agent_id = NEW.agent_id;
  RETURN NEW;
END $$;
CREATE TRIGGER record_first BEFORE INSERT ON topic_pull_requests FOR EACH ROW EXECUTE FUNCTION record_first_agent();

-- Each stretch of time for which only a person could move a topic on.
CREATE TABLE waits_for_people (
  topic_id uuid NOT NULL,
  agent_id uuid NOT NULL,
  reason text NOT NULL CHECK (reason IN ('answer', 'review', 'release')),
  -- The ask, pull request, parked item, spent budget or capped topic.
  cause_id uuid NOT NULL,
  during tstzrange NOT NULL
);
CREATE UNIQUE INDEX waits_for_people_open ON waits_for_people (cause_id, topic_id) WHERE upper_inf(during);
CREATE INDEX waits_for_people_by_time ON waits_for_people USING gist (during);

-- Begins or ends the wait for one cause. If the cause passes to another agent, that agent's wait begins.
CREATE FUNCTION wait_for_person(why text, cause uuid, topic uuid, agent uuid, is_waiting boolean) RETURNS void
LANGUAGE sql AS $$
  UPDATE waits_for_people SET during = tstzrange(lower(during), greatest(lower(during), clock_timestamp()))
    WHERE cause_id = cause AND topic_id = topic AND upper_inf(during) AND (is_waiting IS NOT TRUE OR agent_id <> agent);
  INSERT INTO waits_for_people SELECT topic, agent, why, cause, tstzrange(clock_timestamp(), NULL)
    WHERE is_waiting ON CONFLICT DO NOTHING;
$$;

CREATE FUNCTION record_wait_for_person() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changed record = coalesce(NEW, OLD);
BEGIN
  CASE TG_TABLE_NAME
    WHEN 'asks' THEN PERFORM wait_for_person('answer', NEW.id, NEW.topic_id, NEW.agent_id, NEW.state = 'open');
    WHEN 'topic_pull_requests' THEN PERFORM wait_for_person('review', changed.cursor_id, changed.topic_id, changed.agent_id,
      NEW.told_state IN ('waiting for review', 'ready to merge'));
    WHEN 'inbox_items' THEN PERFORM wait_for_person('release', NEW.id, NEW.topic_id, NEW.agent_id, NEW.state = 'parked');
    WHEN 'waits' THEN PERFORM wait_for_person('release', changed.id, changed.topic_id, changed.agent_id, TG_OP = 'INSERT')
      WHERE changed.kind = 'budget' AND changed.topic_id IS NOT NULL;
    WHEN 'topics' THEN PERFORM wait_for_person('release', NEW.id, NEW.id, agent_id, NEW.is_at_cap)
      FROM channels WHERE id = NEW.channel_id;
  END CASE;
  RETURN NULL;
END $$;

CREATE TRIGGER record_wait AFTER INSERT OR UPDATE OF state ON asks
  FOR EACH ROW EXECUTE FUNCTION record_wait_for_person();
CREATE TRIGGER record_wait AFTER DELETE OR UPDATE OF told_state, agent_id ON topic_pull_requests
  FOR EACH ROW EXECUTE FUNCTION record_wait_for_person();
CREATE TRIGGER record_wait AFTER UPDATE OF state, agent_id ON inbox_items
  FOR EACH ROW WHEN ('parked' IN (OLD.state, NEW.state)) EXECUTE FUNCTION record_wait_for_person();
CREATE TRIGGER record_wait AFTER INSERT OR DELETE ON waits
  FOR EACH ROW EXECUTE FUNCTION record_wait_for_person();
CREATE TRIGGER record_wait AFTER UPDATE OF is_at_cap, channel_id ON topics
  FOR EACH ROW WHEN (OLD.is_at_cap OR NEW.is_at_cap) EXECUTE FUNCTION record_wait_for_person();

-- An answer is a message: the one named after its ask, or else the next that came from an origin.
-- Nothing says when an ask was abandoned, so those are left out.
INSERT INTO waits_for_people
  SELECT asks.topic_id, agent_id, 'answer', asks.id,
    tstzrange(asks.created_at, CASE WHEN state = 'answered' THEN greatest(asks.created_at, answer.created_at) END)
  FROM asks JOIN messages asked USING (id) LEFT JOIN LATERAL (
    SELECT created_at FROM messages
    WHERE topic_id = asks.topic_id AND position > asked.position
      AND (client_request_id = 'answer/' || asks.id OR on_behalf_of IS NOT NULL)
    ORDER BY client_request_id = 'answer/' || asks.id DESC, position LIMIT 1) answer ON true
  WHERE state <> 'abandoned';

-- Other waits were not recorded, so those that are under way count from now.
SELECT wait_for_person('review', cursor_id, topic_id, agent_id, true) FROM topic_pull_requests
  WHERE told_state IN ('waiting for review', 'ready to merge');
SELECT wait_for_person('release', id, topic_id, agent_id, true) FROM (
  SELECT id, topic_id, agent_id FROM inbox_items WHERE state = 'parked'
  UNION ALL SELECT id, topic_id, agent_id FROM waits WHERE kind = 'budget' AND topic_id IS NOT NULL
  UNION ALL SELECT topics.id, topics.id, agent_id FROM topics JOIN channels ON channels.id = channel_id WHERE is_at_cap) held;

-- Null if every wait has been recorded. Before this time, only those for answers were.
ALTER TABLE installation ADD waits_recorded_from timestamptz;
UPDATE installation SET waits_recorded_from = now() WHERE EXISTS (SELECT FROM topics);
