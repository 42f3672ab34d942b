import { randomUUID } from 'node:crypto';
import { raiseAlert } from '../../src/platform/raise-alert.js';
import type { Probe, Probes } from './probe.js';
import { type Scene, unique } from './scene.js';

const forAgent = (body?: object) => (): Probe => ({ params: ['third'], body });

const newUser =
  (body?: object) =>
  async ({ person }: Scene): Promise<Probe> => ({
    params: [(await person.addUser({ handle: unique() })).handle],
    body,
  });

const job = () => ({ name: unique(), agent: 'third', cron: '0 0 29 2 *', text: 'Tidy up.' });
const newJob = async ({ person }: Scene): Promise<Probe> => ({ params: [(await person.addJob(job())).name] });

const destination = ({ receiverUrl }: Scene) => ({ kind: 'webhook' as const, url: `${receiverUrl}/${unique()}` });

/** Alone, since each destination is told of every need. */
async function newDestination(scene: Scene): Promise<Probe> {
  await scene.deployment.db.query('DELETE FROM notice_destinations');
  return { params: [(await scene.person.addNoticeDestination(destination(scene))).id] };
}

const rule = { kind: 'team', name: 'ENG', profile: 'deep' } as const;

export const adminProbes: Probes = {
  'POST /agents': () => ({ body: { handle: unique() } }),
  'DELETE /agents/:handle, a new one': async ({ deployment }) => ({ params: [(await deployment.addAgent()).handle] }),
  'PUT /agents/:handle/limits': forAgent({ repos: ['acme/*'] }),
  'DELETE /agents/:handle/limits': forAgent(),
  'POST /agents/:handle/token': forAgent(),
  'PUT /agents/:handle/budget': forAgent({ perTopicUsd: 1000, perMonthUsd: 100_000 }),
  'POST /agents/:handle/pause': forAgent({}),
  'POST /agents/:handle/resume': async ({ person }) => (await person.pauseAgent('third'), { params: ['third'] }),
  'POST /users': () => ({ body: { handle: unique() } }),
  'PUT /users/:handle': newUser({ admin: true }),
  'DELETE /users/:handle': newUser(),
  'POST /users/:handle/token': newUser(),
  'POST /users/:handle/link': newUser(),
  'DELETE /users/:handle/sign-ins': newUser(),
  async 'DELETE /sign-ins/:id'({ deployment }) {
    const { rows } = await deployment.db.query(
      `INSERT INTO sign_ins (sha256, account_id, method, user_agent, expires_at)
       SELECT $1, id, 'link', '', 'infinity' FROM accounts WHERE handle = 'reader' RETURNING id`,
      [unique()],
    );
    return { params: [rows[0].id] };
  },
  'POST /jobs': () => ({ body: job() }),
  'POST /jobs/:name/pause': newJob,
  'POST /jobs/:name/resume': newJob,
  'POST /jobs/:name/run': newJob,
  'DELETE /jobs/:name': newJob,
  'POST /routes': () => ({ body: rule }),
  'DELETE /routes/:id': async ({ person }) => ({ params: [(await person.setRoute(rule)).id] }),
  async 'DELETE /alerts/:id'({ deployment }) {
    await raiseAlert(deployment.db, { id: 'aged', message: 'Look.', remedy: 'Dismiss it.' });
    return { params: ['aged'] };
  },
  'POST /retries': ({ deliveryId }) => ({ body: { ids: [deliveryId, randomUUID()] } }),
  'POST /notices': (scene) => ({ body: destination(scene) }),
  'POST /notices/:id/test': newDestination,
  'DELETE /notices/:id': newDestination,
  'POST /reconcile': () => ({ body: {} }),
};
