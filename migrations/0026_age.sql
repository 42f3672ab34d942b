-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- No table is rewritten but `topics`, and the slow part, which is indexing their words, is left to `topics_to_index`.

-- Others take their places below. They go first, so that no reader can hold their tables while it waits for `topics`.
DROP INDEX pull_requests_by_closing;
DROP INDEX turn_usage_by_topic;
DROP INDEX agent_forge_subscriptions_by_agent;

-- A trigger keeps these, so that a process of the last release keeps them too. Whoever posts has the topic's lock.
ALTER TABLE topics
  ADD last_position bigint NOT NULL DEFAULT 0,
  ADD last_author_id uuid,
  ADD last_message_at timestamptz,
  -- Leaves out Doorsill's own notes, as a history does.
  ADD said_count integer NOT NULL DEFAULT 0;

CREATE FUNCTION note_messages() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  latest record;
BEGIN
  FOR latest IN
    SELECT DISTINCT ON (topic_id) topic_id, position, author_id, created_at,
      count(*) FILTER (WHERE author_id <> '00000000-0000-4000-8000-000000000001') OVER (PARTITION BY topic_id) AS said
    FROM posted ORDER BY topic_id, position DESC
  LOOP
    UPDATE topics SET last_position = latest.position, last_author_id = latest.author_id,
        last_message_at = latest.created_at, said_count = said_count + latest.said
      WHERE id = latest.topic_id;
  END LOOP;
  RETURN NULL;
END $$;
CREATE TRIGGER note_messages AFTER INSERT ON messages REFERENCING NEW TABLE AS posted
  FOR EACH STATEMENT EXECUTE FUNCTION note_messages();

UPDATE topics SET last_position = position, last_author_id = author_id, last_message_at = messages.created_at, said_count = said
  FROM messages JOIN (
    SELECT topic_id, max(position) AS position, count(*) FILTER (WHERE author_id <> '00000000-0000-4000-8000-000000000001') AS said
    FROM messages GROUP BY topic_id) latest USING (topic_id, position)
  WHERE topics.id = topic_id;

CREATE INDEX topics_by_activity ON topics (coalesce(last_message_at, created_at), id);
CREATE INDEX topics_stopped ON topics (coalesce(last_message_at, created_at), id) WHERE is_stopped;
-- These two are worded apart from the others. Otherwise Postgres would look for the latest topics of a quiet channel, or
-- the latest messages of an old topic, by walking back through everyone's.
CREATE INDEX topics_by_channel_and_activity
  ON topics (channel_id, (CASE WHEN last_message_at IS NULL THEN created_at ELSE last_message_at END), id);
CREATE INDEX messages_newest_first ON messages ((-position));

-- What a search looks in: a topic's name, and that with its title and its issue's identifier. Both are folded.
CREATE TABLE topic_words (topic_id uuid PRIMARY KEY, name text NOT NULL, words text NOT NULL);

-- Each run of three characters in a word. The pg_trgm extension is not on every server.
CREATE FUNCTION trigrams(said text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT COST 1000 AS $$
  SELECT ARRAY(SELECT substr(word, at, 3) FROM regexp_split_to_table(said, '\s+') word, generate_series(1, length(word) - 2) at)
$$;
CREATE INDEX topic_words_by_trigram ON topic_words USING gin (trigrams(words)) WITH (gin_pending_list_limit = 64);
CREATE INDEX topic_words_by_name ON topic_words (name);

-- The topics whose words may have changed, for the next search or sweep. It has no key, so adding a row waits for no lock.
CREATE TABLE topics_to_index (topic_id uuid NOT NULL);
INSERT INTO topics_to_index SELECT id FROM topics;

CREATE FUNCTION index_topic_later() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  CASE TG_ARGV[0]
    WHEN 'topic' THEN INSERT INTO topics_to_index VALUES (NEW.id);
    WHEN 'in topic' THEN INSERT INTO topics_to_index
      SELECT id FROM unnest(ARRAY[NEW.topic_id, OLD.topic_id]) id WHERE id IS NOT NULL;
    WHEN 'artifact' THEN INSERT INTO topics_to_index SELECT topic_id FROM agent_forge_subscriptions WHERE cursor_id = NEW.id;
  END CASE;
  RETURN NULL;
END $$;
CREATE TRIGGER index_new AFTER INSERT ON topics FOR EACH ROW EXECUTE FUNCTION index_topic_later('topic');
CREATE TRIGGER index_changed AFTER UPDATE OF name ON topics
  FOR EACH ROW WHEN (OLD.name <> NEW.name) EXECUTE FUNCTION index_topic_later('topic');
CREATE TRIGGER index_new AFTER INSERT ON linear_issues
  FOR EACH ROW WHEN (NEW.topic_id IS NOT NULL) EXECUTE FUNCTION index_topic_later('in topic');
CREATE TRIGGER index_changed AFTER UPDATE OF topic_id, identifier, title ON linear_issues
  FOR EACH ROW WHEN ((OLD.topic_id, OLD.identifier, OLD.title) IS DISTINCT FROM (NEW.topic_id, NEW.identifier, NEW.title))
  EXECUTE FUNCTION index_topic_later('in topic');
CREATE TRIGGER index_changed AFTER INSERT OR DELETE OR UPDATE OF topic_id ON agent_forge_subscriptions
  FOR EACH ROW EXECUTE FUNCTION index_topic_later('in topic');
CREATE TRIGGER index_changed AFTER UPDATE OF snapshot ON forge_artifact_cursors
  FOR EACH ROW WHEN (OLD.snapshot #>> '{fields,title}' IS DISTINCT FROM NEW.snapshot #>> '{fields,title}')
  EXECUTE FUNCTION index_topic_later('artifact');

-- What is still open or owed, among all that ever was.
CREATE INDEX forge_artifact_cursors_open ON forge_artifact_cursors (repo_id)
  WHERE coalesce(snapshot #>> '{fields,state,state}', 'open') = 'open';
CREATE INDEX forge_artifact_cursors_by_closing ON forge_artifact_cursors (closed_at);
CREATE INDEX agent_forge_subscriptions_owed ON agent_forge_subscriptions (cursor_id)
  WHERE delivered_sequence < last_sequence OR delivered_revision IS NULL OR wants_replay;
CREATE INDEX linear_session_updates_lately_refused ON linear_session_updates (coalesce(refused_at, created_at))
  WHERE state = 'refused';
CREATE INDEX issue_graphs_in_order ON issue_graphs ((state <> 'ended'), created_at, issue_id);
CREATE INDEX issue_graphs_held ON issue_graphs (topic_id) WHERE hold IS NOT NULL;

-- Finding things by name.
CREATE INDEX linear_issues_by_identifier ON linear_issues (lower(identifier));
CREATE INDEX forge_artifact_cursors_by_name ON forge_artifact_cursors (lower(repo), number);
CREATE INDEX former_names_by_name ON former_names (lower(name));

-- One topic's, issue's or repository's rows. A topic's usage is totalled from the index alone.
CREATE INDEX turn_usage_of_topic ON turn_usage (topic_id, started_at) INCLUDE (cost_usd, input_tokens, output_tokens, cached_tokens);
CREATE INDEX asks_by_topic ON asks (topic_id, created_at);
CREATE INDEX inbox_items_handed_off ON inbox_items (topic_id) WHERE state = 'handed_off';
CREATE INDEX files_by_topic ON files (topic_id, created_at);
CREATE INDEX linear_agent_sessions_by_issue ON linear_agent_sessions (issue_id);
CREATE INDEX registered_branches_by_repo ON registered_branches (repo_id, created_at);
-- A repository's newest registration says when a sweep last looked at it.
UPDATE registered_branches branch SET checked_at = earliest
  FROM (SELECT repo_id, min(checked_at) AS earliest FROM registered_branches GROUP BY repo_id) repository
  WHERE repository.repo_id = branch.repo_id AND checked_at > earliest;

-- One agent's rows.
CREATE INDEX agent_forge_subscriptions_in_order ON agent_forge_subscriptions (agent_id, created_at, id);
CREATE INDEX forge_authored_artifacts_by_agent ON forge_authored_artifacts (agent_id);
CREATE INDEX registered_branches_by_agent ON registered_branches (agent_id);
CREATE INDEX shadowed_subscriptions_by_agent ON shadowed_subscriptions (agent_id, topic_id);
CREATE INDEX topic_guests_by_agent ON topic_guests (agent_id);
CREATE INDEX topic_pull_requests_by_agent ON topic_pull_requests (agent_id);
CREATE INDEX topic_tokens_by_agent ON topic_tokens (agent_id);

-- Pruning begins at the oldest. A sweep also finds unsettled turns by the first.
CREATE INDEX turns_by_settling ON turns (settled_at);
CREATE INDEX inbox_items_finished ON inbox_items (created_at) WHERE state IN ('done', 'dropped', 'handed_off');
CREATE INDEX forge_notifications_by_time ON forge_notifications (created_at);
CREATE INDEX delivery_steps_by_time ON delivery_steps (started_at);
CREATE INDEX registered_branches_by_time ON registered_branches (created_at);
CREATE INDEX files_fetched ON files (created_at) WHERE link IS NOT NULL;
CREATE INDEX destination_needs_by_end ON destination_needs (ended_at);
CREATE INDEX pushes_by_time ON pushes (created_at);
CREATE INDEX claim_checks_by_time ON claim_checks (created_at);
CREATE INDEX sweeps_by_time ON sweeps (started_at);
