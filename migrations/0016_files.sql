-- Up Migration

SELECT pg_advisory_xact_lock(7420);

CREATE TABLE files (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  -- An upload has none until a message links to it.
  topic_id uuid REFERENCES topics,
  uploader_id uuid REFERENCES accounts,
  -- For a provider's file: its URL, less the query.
  link text,
  name text NOT NULL,
  -- Both are set once all its bytes are stored.
  media_type text,
  size integer,
  -- Why the last try to fetch it failed.
  failure text,
  -- The agent whose turn began without it, and who is told if it comes after all.
  missed_by uuid REFERENCES accounts,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  UNIQUE (topic_id, link)
);
CREATE TRIGGER announce AFTER UPDATE OF size, failure ON files
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

-- In pieces, so that no process ever holds a whole file.
CREATE TABLE file_chunks (
  file_id uuid REFERENCES files ON DELETE CASCADE,
  position integer,
  bytes bytea NOT NULL,
  PRIMARY KEY (file_id, position)
);
-- Most are compressed already.
ALTER TABLE file_chunks ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE attachments (
  -- A message or a notification.
  holder_id uuid,
  file_id uuid REFERENCES files ON DELETE CASCADE,
  position integer NOT NULL,
  PRIMARY KEY (holder_id, file_id)
);
CREATE INDEX attachments_by_file ON attachments (file_id);

-- A file's way from a provider, or to one. Each has a workflow.
CREATE TABLE file_transfers (
  file_id uuid REFERENCES files ON DELETE CASCADE,
  provider text,
  topic_id uuid NOT NULL REFERENCES topics,
  direction text NOT NULL CHECK (direction IN ('fetch', 'upload')),
  state text NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'started', 'done', 'failed')),
  -- For a fetch: the issue or comment that links to it, which a provider may need to grant access.
  found_in jsonb,
  -- Where the provider has it.
  url text,
  -- How long a prompt or a reply waits for it. Null once it has ended, or failed once.
  awaited_until timestamptz,
  PRIMARY KEY (file_id, provider)
);
CREATE INDEX file_transfers_unfinished ON file_transfers (state) WHERE state IN ('due', 'started');
CREATE INDEX file_transfers_awaited ON file_transfers (topic_id) WHERE awaited_until IS NOT NULL;

CREATE FUNCTION wake_agents_of_file() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_ups', agent_id::text) FROM inbox_items WHERE topic_id = NEW.topic_id AND state = 'pending';
  RETURN NULL;
END $$;
CREATE TRIGGER fetch_over AFTER UPDATE OF failure, size ON files FOR EACH ROW EXECUTE FUNCTION wake_agents_of_file();
