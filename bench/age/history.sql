-- Read by history.ts, which fills in the names that begin with a dollar sign.
BEGIN;
-- With no triggers it takes a third of the time. What they would write is written here.
SET LOCAL session_replication_role = replica;
SET LOCAL jit = off;
SET LOCAL enable_seqscan = on;

CREATE TEMP TABLE seed ON COMMIT DROP AS
  SELECT n, gen_random_uuid() AS id, agent_id, channels.id AS channel_id, 'OLD-' || n + 100000 AS name,
    now() - (n + 1) * gap AS at, gap,
    concat_ws(' ', (ARRAY['Export', 'Login', 'Invoice', 'Checkout', 'Webhook'])[1 + n % 5], 'of',
      CASE n WHEN 400 THEN 'zeppelins' ELSE left(md5(n::text), 8) END,
      (ARRAY['times out', 'is slow', 'loses its totals', 'needs a retry', 'fails at night', 'has no test', 'leaks'])[1 + n % 7]) AS title,
    CASE WHEN (n + 1) * gap > interval '8 days' THEN n + 100000 END AS pull_number
  FROM generate_series($from::int, $to::int) n, (SELECT interval '1 day' / $topicsPerDay::float8 AS gap) rate, channels
  WHERE kind = 'home' AND agent_id = ($owners::uuid[])[1 + n % cardinality($owners::uuid[])] ORDER BY n DESC;

CREATE TEMP TABLE exchange ON COMMIT DROP AS
  SELECT n, step, title, CASE step WHEN 0 THEN $longTopicId::uuid ELSE id END AS topic_id,
    CASE step WHEN 0 THEN ($owners::uuid[])[1] ELSE agent_id END AS agent_id, id::text AS origin_id,
    at + gap * step / ($exchanges::int + 1) AS at, 10000000 - 2 * (n * ($exchanges::int + 1) - step) AS position,
    gen_random_uuid() AS turn_id, gen_random_uuid() AS prompt_id, gen_random_uuid() AS reply_id, gen_random_uuid() AS news_id
  FROM seed, generate_series(n % 2, $exchanges::int) step ORDER BY position;
CREATE TEMP TABLE real_pull ON COMMIT DROP AS SELECT * FROM forge_artifact_cursors WHERE repo = $repo AND number = 1;
ANALYZE seed, exchange;

-- Topics, their issues and their origins.
INSERT INTO topics (id, channel_id, name, created_at, is_stopped, repos)
  SELECT id, channel_id, name, at, n % 5 = 0, ARRAY[$repo] FROM seed;
INSERT INTO topics_to_index SELECT id FROM seed;
INSERT INTO linear_issues (id, identifier, title, topic_id) SELECT id, name, title, id FROM seed;
INSERT INTO former_names SELECT id, 'WAS-' || n FROM seed;
INSERT INTO linear_agent_sessions (id, issue_id, topic_id, is_delegation, created_at) SELECT id, id, id, true, at FROM seed;
INSERT INTO topic_guests SELECT id, ($owners::uuid[])[1 + (n + 1) % cardinality($owners::uuid[])] FROM seed WHERE n % 7 = 0;
INSERT INTO topic_runners SELECT id, agent_id, 'old', ARRAY[$repo] FROM seed;
INSERT INTO topic_tokens SELECT id, agent_id, '', sha256(id::text::bytea), '' FROM seed;
INSERT INTO first_turns SELECT id, agent_id, at FROM seed;

-- A merged pull request for each topic that is over eight days old.
INSERT INTO forge_artifact_cursors (id, provider, scope, kind, artifact_id, repo_id, repo, number, snapshot, revision, read_at, opened_at, closed_at)
  SELECT seed.id, provider, scope, kind, repo_id || '/' || pull_number, repo_id, repo, pull_number,
    jsonb_set(snapshot, '{fields}', snapshot -> 'fields' || jsonb_build_object('title', title, 'head', md5(title), 'state', '{"state": "merged"}'::jsonb)),
    revision, at + gap, at, at + gap
  FROM seed, real_pull WHERE pull_number IS NOT NULL;
INSERT INTO agent_forge_subscriptions (id, agent_id, cursor_id, topic_id, is_linked, delivered_revision, delivered_sequence, last_sequence, created_at)
  SELECT id, agent_id, id, id, true, 'old', $exchanges, $exchanges, at FROM seed WHERE pull_number IS NOT NULL;
INSERT INTO topic_pull_requests (topic_id, cursor_id, agent_id, first_agent_id, told_state, created_at)
  SELECT id, id, agent_id, agent_id, 'merged', at FROM seed WHERE pull_number IS NOT NULL;
INSERT INTO forge_authored_artifacts SELECT 'github', repo_id || '/' || n + 100000, agent_id, at FROM seed, real_pull;
INSERT INTO registered_branches SELECT repo_id, 'work/' || n, repo, seed.id, agent_id, at FROM seed, real_pull;
INSERT INTO waits_for_people SELECT id, agent_id, 'review', id, tstzrange(at, at + gap) FROM seed;

-- Exchanges.
INSERT INTO messages (id, position, topic_id, author_id, client_request_id, text, on_behalf_of, source_at, created_at) OVERRIDING SYSTEM VALUE
  SELECT said.id, position + place, topic_id, author_id, said.id, text, person, at, at FROM exchange, LATERAL (VALUES
    (0, prompt_id, '00000000-0000-4000-8000-000000000002'::uuid, 'Carol', title || '. Please find out why.'),
    (1, reply_id, agent_id, NULL, 'The cause was in ' || left(md5(position::text), 8) || '.ts, and a test now covers it.')
  ) said (place, id, author_id, person, text);
INSERT INTO linear_prompt_comments SELECT prompt_id, prompt_id FROM exchange;
INSERT INTO turns (id, agent_id, topic_id, state, lease_expires_at, started_at, ended_at, settled_at)
  SELECT turn_id, agent_id, topic_id, 'completed', at, at, at, at FROM exchange;
INSERT INTO turn_usage SELECT turn_id, agent_id, topic_id, at, 0.25, 9000, 800, 40000, 'a-model' FROM exchange;
INSERT INTO turn_log (turn_id, key, entry, bytes)
  SELECT turn_id, '1', '{"key": "1", "kind": "reasoning", "text": "Reading the code."}', 60 FROM exchange;
INSERT INTO forge_notifications (id, subscription_id, sequence, revision, content, created_at)
  SELECT news_id, (SELECT id FROM agent_forge_subscriptions WHERE id = exchange.topic_id), step, 'old', jsonb_build_object('provider', 'github', 'kind', 'pull_request',
    'change', 'update', 'repo', $repo, 'number', n + 100000, 'title', title, 'url', 'https://github.example.com/pull/' || n), at
  FROM exchange;
INSERT INTO inbox_items (id, agent_id, topic_id, message_id, notification_id, source_at, size_bytes, state, turn_id, caused_by, created_at)
  SELECT coalesce(message_id, notification_id), agent_id, topic_id, message_id, notification_id, at, 60, 'done', turn_id, 'person', at
  FROM exchange, LATERAL (VALUES (prompt_id, NULL), (NULL, news_id)) item (message_id, notification_id);
INSERT INTO inbox_item_events (item_id, happened_at, old_state, new_state, old_agent_id, new_agent_id, turn_id)
  SELECT unnest(ARRAY[prompt_id, news_id]), at, 'leased', 'done', agent_id, agent_id, turn_id FROM exchange;
INSERT INTO linear_session_updates (session_id, cause, kind, body, state, sent_at, created_at)
  SELECT origin_id, 'turn/' || turn_id, 'response', 'Done.', CASE WHEN n % 50 = 0 AND at < now() - interval '30 days' THEN 'refused' ELSE 'sent' END, at, at
  FROM exchange WHERE step > 0;
INSERT INTO delivery_steps (delivery_id, run_id, activity, started_at, message_id)
  SELECT prompt_id, prompt_id, 'deliverPrompt', at, prompt_id FROM exchange;

-- What only a topic's first exchange has, and each of the long topic's.
CREATE TEMP VIEW opening AS SELECT * FROM exchange WHERE step <= 1;
INSERT INTO asks (id, topic_id, agent_id, questions, state, answers, answered_by, created_at)
  SELECT reply_id, topic_id, agent_id, '[{"text": "Go on?", "options": []}]', 'answered', '{Yes}', 'Carol', at FROM opening;
INSERT INTO files (id, topic_id, link, name, media_type, size, created_at)
  SELECT prompt_id, topic_id, 'https://files.example.com/' || prompt_id, 'trace.txt', 'text/plain', 5, at FROM opening WHERE step = 1 OR n % 20 = 0;
INSERT INTO file_chunks SELECT id, 0, 'trace' FROM files JOIN opening ON id = prompt_id;
INSERT INTO attachments SELECT id, id, 0 FROM files JOIN opening ON id = prompt_id;
INSERT INTO file_transfers (file_id, provider, topic_id, direction, state)
  SELECT id, 'linear', files.topic_id, 'fetch', 'done' FROM files JOIN opening ON id = prompt_id;
INSERT INTO pushes SELECT turn_id, 'refs/heads/work/' || n, topic_id, agent_id, $repo, md5(''), md5(title), 'accepted', NULL, at FROM opening;
INSERT INTO forge_writes (agent_id, request_id, topic_id, request, result, created_at) SELECT agent_id, turn_id, topic_id, '{}', '{}', at FROM opening;
DROP VIEW opening;

-- Every tenth topic is an epic that has ended, and the nine after it were its sub-issues.
INSERT INTO issue_graphs (issue_id, topic_id, state, read_asked_at, headline, cost_usd, created_at, ended_at)
  SELECT id, id, 'ended', NULL, 'All 9 are done.', 12, at, at FROM seed WHERE n % 10 = 0;
INSERT INTO graph_issues (graph_id, issue_id, facts, shown)
  SELECT epic.id, part.id, jsonb_build_object('identifier', part.name, 'title', part.title, 'url', 'https://linear.example.com', 'parentId', epic.id),
    jsonb_build_object('rank', part.n, 'state', 'done', 'reason', 'It is merged.', 'isOutside', false, 'blockerIds', '[]'::jsonb, 'waitsFor', '[]'::jsonb, 'pulls', '[]'::jsonb)
  FROM seed part JOIN seed epic ON epic.n = part.n / 10 * 10 + 10 WHERE part.n % 10 > 0;

-- Doorsill's own upkeep.
INSERT INTO sweeps (id, run_id, started_at, ended_at, rotate_through, total) OVERRIDING SYSTEM VALUE SELECT -n, id, at, at, at, 0 FROM seed;
INSERT INTO claim_checks SELECT id, '{}', at FROM seed;

UPDATE topics SET last_position = position, last_author_id = author_id, last_message_at = messages.created_at, said_count = said
  FROM messages JOIN (SELECT max(position) AS position, count(*) FILTER (WHERE author_id <> '00000000-0000-4000-8000-000000000001') AS said
    FROM messages GROUP BY topic_id) latest USING (position)
  WHERE topics.id = topic_id AND said_count <> said;
-- The reader has been there from the start, and has read nine topics in ten.
UPDATE accounts SET created_at = least(created_at, (SELECT min(at) FROM seed)) WHERE handle = $reader;
INSERT INTO read_marks SELECT accounts.id, seed.id, last_position FROM seed JOIN topics USING (id), accounts WHERE handle = $reader AND n % 10 <> 7;
COMMIT;
