import { githubSubjects, requestFor } from '../test/support/forge-subjects.js';
import type { Deployment } from '../test/support/deployment.js';

export interface Size {
  subscriptions: number;
  messages: number;
  waitingAgents: number;
}

export const usual: Size = { subscriptions: 1000, messages: 100_000, waitingAgents: 20 };
export const tenfold: Size = { subscriptions: 10_000, messages: 1_000_000, waitingAgents: 200 };

/**
 * Gives a deployment a past: a topic with a Linear session for each subscription, and a finished inbox item for each
 * message. Its other agents keep a long poll open until the server goes. Returns the supervisor, and what it watches.
 */
export async function populate(deployment: Deployment, size: Size) {
  const { db, github } = deployment;
  const agent = await deployment.addAgent();
  const pull = githubSubjects(github).newPull();
  await agent.subscribe(requestFor(pull));
  for (let count = 0; count < size.waitingAgents; count += 1) {
    const waiting = await deployment.addAgent();
    void (async () => {
      for (;;) await waiting.takeTurn(60);
    })().catch(() => undefined);
  }

  await db.query(`
    CREATE TEMP TABLE seed AS
      SELECT n, gen_random_uuid() AS id, homes.ids[1 + n % cardinality(homes.ids)] AS channel_id
      FROM generate_series(1, ${size.subscriptions}) n, (SELECT array_agg(id) AS ids FROM channels WHERE kind = 'home') homes;
    INSERT INTO topics (id, channel_id, name) SELECT id, channel_id, 'OLD-' || n FROM seed;
    INSERT INTO linear_issues (id, identifier, topic_id) SELECT id, 'OLD-' || n, id FROM seed;
    INSERT INTO linear_agent_sessions (id, issue_id, topic_id, created_at) SELECT id, id, id, now() FROM seed;
    INSERT INTO linear_session_updates (session_id, cause, kind, body, state, sent_at)
      SELECT id, 'turn/' || turn, 'response', 'Done.', 'sent', now() - interval '1 day' FROM seed, generate_series(1, 10) turn;
    INSERT INTO turns (id, agent_id, topic_id, state, lease_expires_at, ended_at, settled_at)
      SELECT gen_random_uuid(), agent_id, seed.id, 'completed', now(), now(), now()
      FROM seed JOIN channels ON channels.id = channel_id, generate_series(1, 10);
    INSERT INTO forge_artifact_cursors (id, provider, scope, kind, artifact_id, repo_id, repo, number, snapshot, revision)
      SELECT seed.id, provider, scope, kind, repo_id || '/' || n + 1, repo_id, repo, n + 1, snapshot, revision
      FROM seed, forge_artifact_cursors;
    INSERT INTO agent_forge_subscriptions (agent_id, cursor_id, topic_id, delivered_revision)
      SELECT agent_id, seed.id, seed.id, 'old' FROM seed JOIN channels ON channels.id = channel_id;
    INSERT INTO messages (topic_id, author_id, client_request_id, text, source_at)
      SELECT seed.id, accounts.id, n || '/' || m, 'Message ' || m || ' about the export that times out.', now()
      FROM seed, generate_series(1, ${size.messages / size.subscriptions}) m, accounts WHERE handle = 'linear';
    INSERT INTO inbox_items (agent_id, topic_id, message_id, source_at, size_bytes, state)
      SELECT agent_id, topic_id, messages.id, now(), 50, 'done'
      FROM messages JOIN seed ON seed.id = topic_id JOIN channels ON channels.id = channel_id`);
  await db.query('VACUUM ANALYZE');
  await db.query('CHECKPOINT');
  return { agent, pull };
}
