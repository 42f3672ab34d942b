// A week's work for two agents, few enough to count by hand. Times are `day hour:minute` in March 2025, UTC.
import type { Deployment } from './deployment.js';

export const week = { since: '2025-03-03T00:00:00Z', until: '2025-03-10T00:00:00Z' };

interface Story {
  start: string;
  repos: string[];
  turns: [agent: string, at: string, costUsd: number | null][];
  pulls?: [repo: string, opened: string, state: string, ended: string][];
  waits?: [reason: string, from: string, to: string][];
}

const stories: Record<string, Story> = {
  // Its two waits overlap by half an hour, and its last turn comes after the merge.
  cart: {
    start: '03 09:00',
    repos: ['acme/shop'],
    turns: [
      ['ada', '03 09:05', 1],
      ['ada', '03 12:00', 0.5],
      ['ada', '04 10:00', 0.25],
    ],
    pulls: [['acme/shop', '03 10:00', 'merged', '04 09:00']],
    waits: [
      ['answer', '03 10:30', '03 11:30'],
      ['review', '03 11:00', '03 13:00'],
    ],
  },
  // It has two repositories, and a turn of unknown cost.
  refunds: {
    start: '05 08:00',
    repos: ['Acme/Shop', 'acme/api'],
    turns: [
      ['ben', '05 08:00', 2],
      ['ben', '05 14:00', null],
      ['ben', '06 08:00', 3],
    ],
    pulls: [
      ['acme/api', '05 11:00', 'merged', '05 16:00'],
      ['acme/shop', '06 09:00', 'closed', '07 09:00'],
    ],
  },
  // It begins before the week, and is merged within it. Only its pull request names its repository.
  upgrade: {
    start: '01 09:00',
    repos: [],
    turns: [
      ['ada', '01 09:00', 4],
      ['ada', '03 08:00', 0.5],
    ],
    pulls: [['acme/api', '01 15:00', 'merged', '03 09:00']],
    waits: [['review', '02 22:00', '03 02:00']],
  },
  // It is handed off, and its wait outlasts the week.
  question: {
    start: '08 10:00',
    repos: [],
    turns: [
      ['ada', '08 10:00', null],
      ['ben', '08 11:00', null],
    ],
    waits: [['release', '09 23:00', '10 05:00']],
  },
  // It begins as the week ends. Its second merge takes only the turns since its first, and its third takes none.
  later: {
    start: '10 00:00',
    repos: ['acme/shop'],
    turns: [
      ['ben', '10 00:00', 9],
      ['ben', '11 08:00', 1],
      ['ben', '11 09:00', 2],
    ],
    pulls: [
      ['acme/shop', '10 01:00', 'merged', '10 02:00'],
      ['acme/shop', '11 10:00', 'merged', '11 11:00'],
      ['acme/shop', '11 10:30', 'merged', '12 11:00'],
    ],
  },
};

const time = (at: string) => `2025-03-${at.replace(' ', 'T')}:00Z`;

/** Nothing else can happen in the past, so this writes the rows. Returns each topic's ID. */
export async function workedExample(deployment: Deployment): Promise<Record<string, string>> {
  const { db } = deployment;
  const agents = { ada: await deployment.addAgent('ada'), ben: await deployment.addAgent('ben') };
  const ids: Record<string, string> = {};
  let number = 0;
  for (const [name, { start, repos, turns, pulls = [], waits = [] }] of Object.entries(stories)) {
    const owner = agents[turns.at(-1)![0]];
    const { rows } = await db.query(
      'INSERT INTO topics (channel_id, name, repos, created_at) VALUES ($1, $2, $3, $4) RETURNING id',
      [owner.homeChannelId, name, repos, time(start)],
    );
    const topicId = (ids[name] = rows[0].id);
    for (const [agent, at, costUsd] of turns) {
      await db.query(
        `WITH turn AS (INSERT INTO turns (id, agent_id, topic_id, state, lease_expires_at, started_at, ended_at, settled_at)
           VALUES (gen_random_uuid(), $1, $2, 'completed', $3, $3, $3, $3) RETURNING id)
         INSERT INTO turn_usage SELECT id, $1, $2, $3, $4 FROM turn`,
        [agents[agent].id, topicId, time(at), costUsd],
      );
    }
    for (const [repo, opened, state, ended] of pulls) {
      const address = { repo, number: ++number, url: `https://github.example.com/${repo}/pull/${number}` };
      const snapshot = { fields: { address, state: { state } }, times: {}, comments: [], reviews: {}, reads: {} };
      await db.query(
        `WITH cursor AS (INSERT INTO forge_artifact_cursors
             (provider, scope, kind, artifact_id, repo, number, snapshot, revision, opened_at, closed_at)
           VALUES ('github', 'artifact', 'pull_request', gen_random_uuid(), $3, $4, $5, '', $6, $7) RETURNING id)
         INSERT INTO topic_pull_requests SELECT $1, id, $2, $6 FROM cursor`,
        [topicId, owner.id, repo, number, snapshot, time(opened), time(ended)],
      );
    }
    for (const [reason, from, to] of waits) {
      const query = 'INSERT INTO waits_for_people VALUES ($1, $2, $3, gen_random_uuid(), tstzrange($4, $5))';
      await db.query(query, [topicId, owner.id, reason, time(from), time(to)]);
    }
  }
  return ids;
}
