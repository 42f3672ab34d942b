-- Up Migration

SELECT pg_advisory_xact_lock(7420);

-- Why an agent's work, in one topic or in all, is not offered now. A row is deleted when its wait ends.
CREATE TABLE waits (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL,
  reason text NOT NULL,
  agent_id uuid NOT NULL REFERENCES accounts,
  topic_id uuid REFERENCES topics,
  -- The topic or else the agent, so that one index finds both sorts.
  scope_id uuid NOT NULL GENERATED ALWAYS AS (coalesce(topic_id, agent_id)) STORED,
  -- Its known end, which people are told.
  ends_at timestamptz,
  -- When its timer fires. Null if it has none, or its trial is due.
  next_try_at timestamptz,
  -- One turn may begin, to find out whether the wait is over. `trials` counts those that found it was not.
  is_trial_due boolean NOT NULL DEFAULT false,
  trial_turn_id uuid,
  trials integer NOT NULL DEFAULT 0,
  -- When it has lasted long enough for an alert, and whether it has had one.
  alert_at timestamptz,
  is_alerted boolean NOT NULL DEFAULT false,
  -- Whether the origins that it holds up have been woken to hear of it.
  is_told boolean NOT NULL DEFAULT false,
  -- For a reminder: the origins that get the answer to it.
  origin_ids text[] NOT NULL DEFAULT '{}',
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX waits_one_of_each_kind ON waits (scope_id, agent_id, kind) WHERE kind <> 'reminder';
CREATE INDEX waits_by_topic ON waits (topic_id);
CREATE INDEX waits_by_timer ON waits (agent_id, next_try_at) WHERE next_try_at IS NOT NULL;
CREATE INDEX waits_by_alert ON waits (agent_id, alert_at) WHERE alert_at IS NOT NULL;
CREATE INDEX waits_untold ON waits (agent_id) WHERE NOT is_told;
CREATE INDEX waits_by_trial ON waits (trial_turn_id) WHERE trial_turn_id IS NOT NULL;

-- Wakes the agent's long polls, and tells browsers.
CREATE FUNCTION announce_wait() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('wake_ups', coalesce(NEW.agent_id, OLD.agent_id)::text);
  IF coalesce(NEW.topic_id, OLD.topic_id) IS NULL THEN PERFORM announce('accounts');
  ELSE PERFORM announce('topic', coalesce(NEW.topic_id, OLD.topic_id));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT OR DELETE OR UPDATE OF agent_id, reason, next_try_at, is_trial_due, trial_turn_id ON waits
  FOR EACH ROW EXECUTE FUNCTION announce_wait();

ALTER TABLE inbox_items
  -- Only keeps the items of waiting topics out of the index that a poll reads. `waits` says what is held.
  ADD wait_id uuid REFERENCES waits ON DELETE SET NULL,
  -- The turn that it joined after that had begun.
  ADD joined_turn_id uuid;
CREATE INDEX inbox_items_by_wait ON inbox_items (wait_id) WHERE wait_id IS NOT NULL;
CREATE INDEX inbox_items_offerable ON inbox_items (agent_id, position) WHERE state = 'pending' AND wait_id IS NULL;

-- A wait that is being ended is skipped, so that no insert waits for it.
CREATE FUNCTION note_wait() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  SELECT id INTO NEW.wait_id FROM waits
    WHERE scope_id = NEW.topic_id AND agent_id = NEW.agent_id AND kind <> 'reminder' AND NOT is_trial_due
    LIMIT 1 FOR SHARE SKIP LOCKED;
  RETURN NEW;
END $$;
CREATE TRIGGER note_wait BEFORE INSERT ON inbox_items FOR EACH ROW EXECUTE FUNCTION note_wait();

ALTER TABLE turns
  -- The reason, for a turn that was cancelled because its agent deferred it.
  ADD deferral text,
  -- Its runner asks for people's new messages while it runs.
  ADD is_steerable boolean NOT NULL DEFAULT false;

CREATE TRIGGER announce_steerable AFTER UPDATE OF is_steerable ON turns
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

-- What each turn used. Null is unknown. It is never pruned, and so outlives its turn.
CREATE TABLE turn_usage (
  turn_id uuid PRIMARY KEY,
  agent_id uuid NOT NULL REFERENCES accounts,
  topic_id uuid NOT NULL REFERENCES topics,
  started_at timestamptz NOT NULL,
  cost_usd numeric(16, 8),
  input_tokens bigint,
  output_tokens bigint,
  cached_tokens bigint,
  model text
);
CREATE INDEX turn_usage_by_topic ON turn_usage (topic_id);
CREATE INDEX turn_usage_by_agent ON turn_usage (agent_id, started_at);
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON turn_usage FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

ALTER TABLE agents ADD per_topic_usd numeric(16, 8), ADD per_month_usd numeric(16, 8);
CREATE TRIGGER announce AFTER UPDATE OF per_topic_usd, per_month_usd ON agents
  FOR EACH ROW EXECUTE FUNCTION announce_change('accounts');

ALTER TABLE topics
  -- In place of its agent's budget for a topic.
  ADD budget_usd numeric(16, 8),
  -- Turns before this do not count against the limit for an hour.
  ADD turns_counted_from timestamptz;
CREATE TRIGGER announce_budget AFTER UPDATE OF budget_usd ON topics FOR EACH ROW EXECUTE FUNCTION announce_change('topic');
