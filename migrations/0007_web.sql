-- Up Migration

-- Who a user is, if no admin added them: `linear/<user ID>`, or `operator` for whoever runs `doorsill start`.
ALTER TABLE accounts ADD identity text;
CREATE UNIQUE INDEX accounts_by_identity ON accounts (identity) WHERE removed_at IS NULL;

CREATE TABLE sign_in_links (
  sha256 bytea PRIMARY KEY,
  -- Null for the operator, whose account is made when a link is first used.
  account_id uuid REFERENCES accounts,
  expires_at timestamptz NOT NULL
);

CREATE TABLE sign_ins (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  sha256 bytea NOT NULL UNIQUE,
  account_id uuid NOT NULL REFERENCES accounts,
  method text NOT NULL CHECK (method IN ('link', 'linear')),
  user_agent text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz NOT NULL
);

CREATE TABLE read_marks (
  account_id uuid REFERENCES accounts,
  topic_id uuid REFERENCES topics,
  position bigint NOT NULL,
  PRIMARY KEY (account_id, topic_id)
);

-- When each agent was last seen asking for work. With no foreign key, so that noting it waits for no lock.
CREATE TABLE agent_sightings (
  agent_id uuid PRIMARY KEY,
  seen_at timestamptz NOT NULL DEFAULT now()
);

-- Postgres would take a path, or a name with dots or dashes, for one word. It leaves out tags, which fill Linear's prompts.
CREATE FUNCTION searchable(said text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT translate(replace(left(said, 20000), '</', '<'), '/.-', '   ')
$$;
CREATE INDEX messages_by_words ON messages USING gin (to_tsvector('simple', searchable(text)));
CREATE INDEX inbox_items_notified ON inbox_items (topic_id, created_at) WHERE notification_id IS NOT NULL;
CREATE INDEX agent_forge_subscriptions_by_topic ON agent_forge_subscriptions (topic_id);

-- Tells every process's browsers what to read again. Triggers, so that no way of changing a row can forget to.
CREATE FUNCTION announce(what text, id uuid DEFAULT NULL) RETURNS void LANGUAGE sql AS $$
  SELECT pg_notify('wake_ups', 'changes ' || concat_ws('/', what, id))
$$;

CREATE FUNCTION announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  CASE TG_ARGV[0]
    WHEN 'topic' THEN PERFORM announce('topic', NEW.id);
    WHEN 'in topic' THEN PERFORM announce('topic', NEW.topic_id) WHERE NEW.topic_id IS NOT NULL;
    WHEN 'left topic' THEN PERFORM announce('topic', OLD.topic_id);
    WHEN 'artifact' THEN PERFORM announce('topic', topic_id) FROM agent_forge_subscriptions WHERE cursor_id = NEW.id;
    WHEN 'log' THEN PERFORM announce('log', NEW.turn_id);
    ELSE PERFORM announce(TG_ARGV[0]);
  END CASE;
  RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER UPDATE OF channel_id, is_stopped, is_at_cap ON topics
  FOR EACH ROW EXECUTE FUNCTION announce_change('topic');
CREATE TRIGGER announce AFTER INSERT ON messages FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce AFTER UPDATE OF state ON asks FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF state ON turns
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF state ON inbox_items
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce AFTER UPDATE OF title ON linear_issues
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF delivered_sequence, is_linked ON agent_forge_subscriptions
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');
CREATE TRIGGER announce_end AFTER DELETE ON agent_forge_subscriptions
  FOR EACH ROW EXECUTE FUNCTION announce_change('left topic');
CREATE TRIGGER announce AFTER UPDATE OF revision ON forge_artifact_cursors
  FOR EACH ROW WHEN (OLD.revision <> NEW.revision) EXECUTE FUNCTION announce_change('artifact');
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON turn_log FOR EACH ROW EXECUTE FUNCTION announce_change('log');
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION announce_change('accounts');
CREATE TRIGGER announce AFTER INSERT OR DELETE ON sign_ins FOR EACH ROW EXECUTE FUNCTION announce_change('accounts');
