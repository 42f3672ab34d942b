-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- What a sweep healed and what it could not read, each as {subject, detail}.
ALTER TABLE sweeps ADD healed jsonb NOT NULL DEFAULT '[]', ADD failed jsonb NOT NULL DEFAULT '[]';

-- A reader's other windows hear that a topic has been read.
CREATE FUNCTION announce_read() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM announce('read', NEW.account_id);
  RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON read_marks FOR EACH ROW EXECUTE FUNCTION announce_read();

-- Deliveries are filed under a name, which changes when an issue moves team or a repository is renamed.
CREATE TABLE former_names (artifact_id text, name text, PRIMARY KEY (artifact_id, name));
CREATE FUNCTION keep_former_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_ARGV[0] = 'issue' THEN
    INSERT INTO former_names VALUES (OLD.id, OLD.identifier) ON CONFLICT DO NOTHING;
  ELSE
    INSERT INTO former_names
    VALUES (OLD.artifact_id, OLD.repo || CASE OLD.provider WHEN 'linear' THEN '-' ELSE '#' END || OLD.number)
    ON CONFLICT DO NOTHING;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER keep_former_name AFTER UPDATE OF identifier ON linear_issues
  FOR EACH ROW WHEN (OLD.identifier <> NEW.identifier) EXECUTE FUNCTION keep_former_name('issue');
CREATE TRIGGER keep_former_name AFTER UPDATE OF repo, number ON forge_artifact_cursors
  FOR EACH ROW WHEN (OLD.repo || '/' || OLD.number <> NEW.repo || '/' || NEW.number)
  EXECUTE FUNCTION keep_former_name('cursor');
-- A topic is named for what its issue was first called.
INSERT INTO former_names
SELECT issue.id, name FROM linear_issues issue JOIN topics ON topics.id = topic_id
WHERE name <> identifier AND name ~ '^\w+-\d+$';

-- Lower case, with no accents. The unaccent extension is not on every server. `platform/shared/search.ts` does the same.
CREATE FUNCTION folded(said text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  -- In any other encoding, `normalize` fails, and no message could be stored.
  IF getdatabaseencoding() <> 'UTF8' THEN RETURN lower(said); END IF;
  RETURN translate(lower(normalize(regexp_replace(normalize(said, NFD), '[\u0300-\u036f]', '', 'g'), NFC)), 'øłđ', 'old');
END $$;
CREATE INDEX messages_by_folded_words ON messages USING gin (to_tsvector('simple', folded(searchable(text))));
DROP INDEX messages_by_words;
