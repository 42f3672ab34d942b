import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { median } from '../figure.js';
import type { Benchmark, Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeComment, timeDelegation } from '../timings.js';

/** Gives the agent topics that each have a Linear session, a wait of its own, and a message that came during that. */
async function addWaitingTopics({ db, admin }: Deployment, agent: TestAgent, count: number): Promise<void> {
  await db.query(`
    CREATE TEMP TABLE seed AS SELECT n, gen_random_uuid() AS id FROM generate_series(1, ${count}) n;
    INSERT INTO topics (id, channel_id, name) SELECT id, '${agent.homeChannelId}', 'HELD-' || n FROM seed;
    INSERT INTO origins (id, topic_id, created_at) SELECT id, id, now() FROM seed;
    INSERT INTO waits (kind, reason, agent_id, topic_id, ends_at, next_try_at, is_told)
      SELECT 'deferred', 'Later.', '${agent.id}', id, later, later, true
      FROM seed, LATERAL (SELECT now() + interval '1 day' + n * interval '1 second' AS later) due;
    INSERT INTO messages (topic_id, author_id, client_request_id, text, source_at)
      SELECT seed.id, accounts.id, n, 'Go on.', now() FROM seed, accounts WHERE handle = 'linear';
    INSERT INTO inbox_items (agent_id, topic_id, message_id, source_at, size_bytes, caused_by, linear_session_ids)
      SELECT '${agent.id}', topic_id, messages.id, now(), 6, 'person', ARRAY[topic_id::text]
      FROM messages JOIN seed ON seed.id = topic_id`);
  await db.query('VACUUM ANALYZE');
  await db.query('CHECKPOINT');
  // This starts the agent's timer.
  await admin.resumeAgent(agent.handle);
}

async function sampler(rig: Rig, waitingTopics: number) {
  const deployment = await rig.running();
  const agent = await deployment.addAgent();
  const pull = githubSubjects(deployment.github).newPull();
  await agent.subscribe(requestFor(pull));
  await addWaitingTopics(deployment, agent, waitingTopics);
  return async () => ({
    ...(await timeDelegation(deployment, agent)),
    commentMs: await timeComment(deployment, agent, pull),
  });
}

export const waiting: Benchmark = async (rig) => {
  const samples = await interleave(
    { warmUp: 10, rounds: 100 },
    { none: await sampler(rig, 0), many: await sampler(rig, 10_000) },
  );
  const names = { thoughtMs: 'webhook to thought', turnMs: 'delegation to turn', commentMs: 'comment to turn' };
  return (['thoughtMs', 'turnMs', 'commentMs'] as const).map((key) => ({
    name: `With 10,000 waiting topics: ${names[key]}`,
    value: median(samples.many.map((sample) => sample[key])),
    unit: 'ms',
    reference: { name: 'with none', value: median(samples.none.map((sample) => sample[key])) },
    goal: { atMost: 1.1 },
  }));
};
