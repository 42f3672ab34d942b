// What agents and people do in topics.
import { randomUUID } from 'node:crypto';
import { requestFor } from '../../test/support/forge-subjects.js';
import type { Probe, Probes } from './probe.js';
import { openAsk } from './read-probes.js';
import { type Scene, unique } from './scene.js';

const inTurn =
  (body: object) =>
  ({ lead, turn }: Scene): Probe => ({ as: lead, params: [turn.id], body });
const ending =
  (body: object) =>
  async ({ busy, newTurn }: Scene): Promise<Probe> => ({ as: busy, params: [(await newTurn()).id], body });
const inLongTopic =
  (body: object) =>
  ({ longTopicId }: Scene): Probe => ({ params: [longTopicId], body });
const inNewTopic =
  (body: object) =>
  async ({ newTopic }: Scene): Promise<Probe> => ({ params: [await newTopic()], body });

async function parked({ deployment, newTopic }: Scene): Promise<Probe> {
  const query = `UPDATE inbox_items SET state = 'parked' WHERE topic_id = $1 AND state = 'pending' RETURNING id`;
  return { params: [(await deployment.db.query(query, [await newTopic()])).rows[0].id] };
}

async function reminder({ lead, longTopicId }: Scene): Promise<Probe> {
  return {
    params: [(await lead.useTool<{ id: string }>('remind', { text: unique(), inMinutes: 600 }, longTopicId)).id],
  };
}

export const newPull = ({ deployment, pull }: Scene) => deployment.github.openPullRequest(pull.repo).pullRequest;

export const turnProbes: Probes = {
  'POST /turns': async ({ busy, newTopic }) => (await newTopic(), { as: busy, body: { runnerId: 'new' } }),
  'POST /turns/:id/heartbeat': inTurn({}),
  'POST /turns/:id/items': inTurn({}),
  'POST /turns/:id/usage': inTurn({ costUsd: 1 }),
  'POST /turns/:id/log': inTurn({ entries: [{ key: '1', kind: 'reasoning', text: 'Reading.' }] }),
  'POST /turns/:id/asks': (scene) =>
    inTurn({ requestId: unique(), question: { text: 'May I?', options: [{ value: 'Yes' }] } })(scene),
  'POST /asks/:id/answer': async (scene) => ({ params: [await openAsk(scene)], body: { answers: ['Yes'] } }),
  'POST /turns/:id/complete': ending({ reply: 'Done.' }),
  'POST /turns/:id/fail': ending({ error: 'It broke.' }),
  'POST /turns/:id/release': ending({}),
  'POST /turns/:id/defer': ending({ reason: 'Later.', until: new Date(Date.now() + 3_600_000).toISOString() }),
  async 'POST /turns/:id/continue'({ busy, newTurn }) {
    const { id } = await newTurn();
    await busy.completeTurn(id);
    return { as: busy, params: [id] };
  },
  'POST /runners/:id/leave': ({ busy }) => ({ as: busy, params: ['new'] }),
  'POST /waits/:id/try': reminder,
  'DELETE /reminders/:id': reminder,
  'POST /parked/:id/release': parked,
  'POST /parked/:id/discard': parked,
  'POST /topics': ({ busy }) => ({ body: { agent: busy.handle, name: unique(), text: 'Begin.' } }),
  'POST /topics/:id/messages': inLongTopic({ text: 'One more thing.' }),
  'PUT /topics/:id/read': inLongTopic({ position: 2 ** 40 }),
  'PUT /topics/:id/work': inLongTopic({ profile: 'deep' }),
  'PUT /topics/:id/budget': inLongTopic({ usd: null }),
  'POST /topics/:id/stop': inNewTopic({}),
  'POST /topics/:id/handoff': inNewTopic({ to: 'third' }),
  async 'POST /topics/:id/interrupt'({ person, newTurn }) {
    const { topic } = await newTurn();
    await person.postMessage(topic.id, 'Wait.');
    return { params: [topic.id] };
  },
  async 'POST /topics/:id/messages/:messageId/resend'({ person, busy }) {
    const { id, topicId } = await person.startTopic(busy.handle, unique(), 'Begin.');
    await person.stopTopic(topicId);
    return { params: [topicId, id] };
  },
  'POST /topics/:id/token': ({ lead, longTopicId }) => ({ as: lead, params: [longTopicId] }),
  'POST /topics/:id/branches': ({ lead, longTopicId, pull }) => ({
    as: lead,
    params: [longTopicId],
    body: { repo: pull.repo, branch: unique() },
  }),
  'PUT /files/:id': () => ({ params: [randomUUID()], query: { name: 'a.txt', size: 1 }, body: 'A' }),
  'POST /subscriptions': (scene) => ({ as: scene.busy, body: requestFor(newPull(scene)) }),
  'DELETE /subscriptions/:id': async (scene) => ({
    as: scene.busy,
    params: [(await scene.busy.subscribe(requestFor(newPull(scene)))).id],
  }),
  // The past has only epics that have ended, so this finds its epic and is then refused.
  'POST /epics/:issue/skip': () => ({ params: ['OLD-100410'], body: { child: 'OLD-100401' }, status: 409 }),
};
