-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- An issue whose links Doorsill follows: one that waits for its blockers, or an epic.
CREATE TABLE issue_graphs (
  issue_id text PRIMARY KEY,
  topic_id uuid NOT NULL UNIQUE REFERENCES topics,
  state text NOT NULL CHECK (state IN ('blocked', 'proposed', 'running', 'ended')),
  -- New each time that it begins, so that a second run's messages are not taken for repeats.
  run_id uuid NOT NULL DEFAULT gen_random_uuid(),
  -- The origin that shows its progress.
  origin_id text,
  -- The delegation that is held, or the ask that proposes the epic.
  message_id uuid,
  -- In place of the setting.
  stacks boolean,
  -- Set while all of it is to be read from the tracker.
  read_asked_at timestamptz DEFAULT clock_timestamp(),
  read_at timestamptz,
  -- All looked finished, and the latest read was asked for to be sure of that.
  checks_end boolean NOT NULL DEFAULT false,
  -- Why the latest call to a provider failed, and how many have in a row.
  trouble text,
  failures integer NOT NULL DEFAULT 0,
  -- What was last decided, for people. `hold` says why nothing new starts.
  headline text,
  hold text,
  is_refused boolean NOT NULL DEFAULT false,
  -- What it had cost when it ended.
  cost_usd numeric(16, 8),
  created_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz
);
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF state, headline, hold, trouble ON issue_graphs
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

-- The issue itself, its sub-issues at any depth, and whatever blocks one of them.
CREATE TABLE graph_issues (
  graph_id text NOT NULL REFERENCES issue_graphs ON DELETE CASCADE,
  issue_id text NOT NULL,
  -- What the tracker last said. Null until it has been read.
  facts jsonb,
  read_asked_at timestamptz,
  -- When the epic decided to start it, and when it last tried to open its session.
  start_asked_at timestamptz,
  tried_at timestamptz,
  -- Why the tracker opens no session for it.
  refusal text,
  -- What its agent is told of the epic, until that has been posted.
  brief jsonb,
  -- The pull request that it is on top of, and the last one that it was checked against.
  stack jsonb,
  stack_check jsonb,
  -- What a stop of the epic took from it, to be given back.
  stop jsonb,
  -- The question whether to go on without it, and the answer.
  ask_id uuid,
  is_skipped boolean NOT NULL DEFAULT false,
  -- What was last decided, for people. Null for an issue that is not shown.
  shown jsonb,
  PRIMARY KEY (graph_id, issue_id)
);
CREATE INDEX graph_issues_by_issue ON graph_issues (issue_id);
CREATE UNIQUE INDEX graph_issues_started_once ON graph_issues (issue_id) WHERE start_asked_at IS NOT NULL;

-- The topic of the running epic whose budget covers this one. It stays if the issue leaves the epic, so that nothing is refunded.
ALTER TABLE topics ADD epic_topic_id uuid;
CREATE INDEX topics_by_epic ON topics (epic_topic_id) WHERE epic_topic_id IS NOT NULL;

-- The answers that Doorsill acts on itself, so that they begin no turn.
ALTER TABLE asks ADD quiet_answers text[] NOT NULL DEFAULT '{}';
