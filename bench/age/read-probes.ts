import { randomUUID } from 'node:crypto';
import type { Probe, Probes } from './probe.js';
import { type Scene, unique } from './scene.js';

const plain = (): Probe => ({});
const asking = (query: Probe['query']) => (): Probe => ({ query });
const inLongTopic = ({ longTopicId }: Scene): Probe => ({ params: [longTopicId] });
const oldTopic = async ({ person }: Scene): Promise<string> => (await person.listTopics({ name: 'OLD-100401' }))[0]!.id;

export async function openAsk({ lead, turn }: Scene): Promise<string> {
  return (await lead.askPermission(turn.id, unique(), { text: 'May I?', options: [{ value: 'Yes' }] })).id;
}

const withNothing = `healthz readyz metrics me agents users sign-ins channels runners asks needs waits parked overdue alerts notices
  routes jobs sweeps trouble deliveries pull-requests topics insights usage changes unread`;

export const readProbes: Probes = {
  ...Object.fromEntries(withNothing.split(/\s+/).map((path) => [`GET /${path}`, plain])),
  'GET /topics, for an agent': ({ busy }) => ({ as: busy }),
  'GET /topics, in a channel': ({ busy }) => ({ query: { channelId: busy.homeChannelId } }),
  'GET /topics, a later page': async ({ person }) => ({
    query: { page: (await person.list('/topics', { limit: 200 })).nextPage! },
  }),
  'GET /topics, by name': asking({ name: 'old-100401' }),
  'GET /topics, those stopped': asking({ held: 'stopped' }),
  'GET /topics, those at their cap': asking({ held: 'cap' }),
  'GET /topics, searching for a common word': asking({ search: 'export', limit: 20 }),
  'GET /topics, searching for a rare word': asking({ search: 'zeppel', limit: 20 }),
  'GET /topics, searching for a name': asking({ search: 'OLD-100401', limit: 20 }),
  'GET /topics, searching for an agent': asking({ search: '@busy', limit: 20 }),
  'GET /topics, searching for two rare letters': asking({ search: 'zq', limit: 20 }),
  'GET /topics/:id': async (scene) => ({ params: [await oldTopic(scene)] }),
  'GET /topics/:id, the long topic': inLongTopic,
  'GET /topics/:id/messages': inLongTopic,
  'GET /topics/:id/notifications': inLongTopic,
  'GET /topics/:id/context': inLongTopic,
  'GET /topics/:id/turns': inLongTopic,
  'GET /topics/:id/files': (scene) => ({ ...inLongTopic(scene), query: { limit: 20 } }),
  'GET /topics/:id/pushes': (scene) => ({ ...inLongTopic(scene), query: { limit: 200 } }),
  'GET /messages, a rare word': asking({ search: 'zeppelins' }),
  'GET /messages, a common word': asking({ search: 'export' }),
  'GET /messages/sent/:clientRequestId': () => ({ params: [unique()] }),
  'GET /unread, of 30 days': asking({ days: 30 }),
  'GET /turns/:id/log': ({ turn }) => ({ params: [turn.id] }),
  'GET /turns/:id/history': ({ lead, turn }) => ({ as: lead, params: [turn.id] }),
  'GET /turns/:id/history, since a turn': ({ lead, turn, earlierTurnId }) => ({
    as: lead,
    params: [turn.id],
    query: { after: earlierTurnId },
  }),
  'GET /asks/:id': async (scene) => ({ params: [await openAsk(scene)] }),
  'GET /files/:id': async ({ person }) => ({
    params: [(await person.uploadFile('a.txt', new Blob(['A']), { id: randomUUID() })).id],
  }),
  'GET /subscriptions': ({ busy }) => ({ as: busy }),
  'GET /subscriptions, a page': ({ busy }) => ({ as: busy, query: { limit: 50 } }),
  'GET /subscriptions/:id': async ({ busy }) => ({
    as: busy,
    params: [(await busy.list('/subscriptions', { limit: 1 })).items[0]!.id],
  }),
  'GET /usage, by topic': asking({ by: 'topic' }),
  'GET /usage, of all time': asking({ since: new Date(0).toISOString() }),
  'GET /insights/topics': asking({ figure: 'costUsd' }),
  'GET /epics': asking({ limit: 20 }),
  'GET /epics, of a topic': async (scene) => ({ query: { topicId: await oldTopic(scene) } }),
  'GET /epics/:issue': () => ({ params: ['OLD-100410'] }),
  'GET /deliveries, about an issue': asking({ about: 'OLD-100401' }),
  'GET /deliveries, about a repository': ({ pull }) => ({ query: { about: pull.repo } }),
  'GET /deliveries/:id': ({ deliveryId }) => ({ params: [deliveryId] }),
  'GET /routes/why': asking({ issue: 'OLD-100401' }),
  'GET /gateway': ({ pull }) => ({ query: { repo: pull.repo } }),
};
