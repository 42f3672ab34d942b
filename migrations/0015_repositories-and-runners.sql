-- Up Migration

SELECT pg_advisory_xact_lock(7420);

ALTER TABLE routing_rules ALTER agent_id DROP NOT NULL, ADD repos text[], ADD profile text;

ALTER TABLE topics
  -- Null until a rule, a person or the agent chooses. Empty if the choice was to have none.
  ADD repos text[],
  ADD repos_reason text,
  ADD profile text,
  ADD profile_reason text,
  -- The tracker's standing advice to agents, from the latest session.
  ADD guidance text[] NOT NULL DEFAULT '{}';
CREATE TRIGGER announce_work AFTER UPDATE OF repos, profile ON topics
  FOR EACH ROW EXECUTE FUNCTION announce_change('topic');

-- While it is open, its agent gets no turn in the topic.
ALTER TABLE asks ADD chooses_repository boolean NOT NULL DEFAULT false;
CREATE INDEX asks_for_repository ON asks (topic_id, created_at) WHERE chooses_repository;

-- With no foreign key, so that noting one waits for no lock.
CREATE TABLE runners (
  agent_id uuid,
  id text,
  name text,
  -- What it serves: names, and patterns such as acme/*. Null if it does not say.
  repos text[],
  profiles text[],
  alive_until timestamptz NOT NULL,
  -- It has just come back from an outage, which the others may have shared, so it takes over no topic before this.
  patient_until timestamptz,
  PRIMARY KEY (agent_id, id)
);

-- Where an agent's work on a topic lives.
CREATE TABLE topic_runners (
  topic_id uuid REFERENCES topics,
  agent_id uuid REFERENCES accounts,
  runner_id text NOT NULL,
  -- Those of its last turn.
  repos text[] NOT NULL,
  PRIMARY KEY (topic_id, agent_id)
);

CREATE TRIGGER moved AFTER INSERT OR UPDATE ON topic_runners FOR EACH ROW EXECUTE FUNCTION wake_agent();
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON topic_runners
  FOR EACH ROW EXECUTE FUNCTION announce_change('in topic');

ALTER TABLE turns ADD runner_id text;
