import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import type { ArtifactCursor, ArtifactReading, Pulse, Tally } from '../reader.js';
import { digest, essenceOf } from '../snapshot.js';
import { unstamp } from '../stamp.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { ifRefused, rateLimited } from './errors.js';

// The content too, since `updatedAt` cannot show a second change within one second.
const shared = 'id updatedAt title body labels(first: 100) { nodes { id } } comments { totalCount }';

export const pulseQuery = `query Pulses($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Issue { ${shared} issueState: state }
    ... on PullRequest {
      ${shared} state isDraft headRefOid baseRefName mergeable totalCommentsCount
      reviews(states: [APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED]) { totalCount }
      dismissed: reviews(states: [DISMISSED]) { totalCount }
      statusCheckRollup {
        state
        contexts(last: 100) {
          totalCount
          nodes { ... on CheckRun { id status conclusion } ... on StatusContext { id state } }
        }
      }
    }
  }
}`;

const count = z.object({ totalCount: z.number() });
const node = z.looseObject({
  id: z.string(),
  updatedAt: z.string(),
  title: z.string(),
  body: z.string(),
  labels: z.object({ nodes: z.array(z.unknown()) }).nullish(),
  state: z.string().optional(),
  issueState: z.string().optional(),
  isDraft: z.boolean().optional(),
  baseRefName: z.string().optional(),
  comments: count,
  reviews: count.optional(),
  dismissed: count.optional(),
  totalCommentsCount: z.number().nullish(),
  headRefOid: z.string().optional(),
  mergeable: z.string().optional(),
  statusCheckRollup: z.looseObject({ state: z.string() }).nullish(),
});
const answer = z.object({
  // What was deleted or is hidden from us comes as null, beside an error.
  data: z.object({ nodes: z.array(node.nullable().catch(null)) }).nullish(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

/** Half of what GitHub allows, to stay inside its ten seconds a query. */
const batchSize = 50;

export async function readPulses(github: GitHub, cursors: ArtifactCursor[], tally: Tally): Promise<Map<string, Pulse>> {
  const pulses = new Map<string, Pulse>();
  const ownerOf = ({ repo }: ArtifactCursor): string | undefined => repo.split('/')[0];
  for (const owner of new Set(cursors.map(ownerOf))) {
    const owned = cursors.filter((cursor) => ownerOf(cursor) === owner && cursor.nodeId !== null);
    for (let start = 0; start < owned.length; start += batchSize) {
      const batch = owned.slice(start, start + batchSize);
      // An owner who has removed the App must not cost the other owners their pulses.
      for (const found of await ask(github, batch, tally).catch(ifRefused([]))) {
        const cursor = batch.find(({ nodeId }) => nodeId === found.id);
        if (cursor) pulses.set(cursor.id, { digest: digest(found), isShownBy: (reading) => shows(reading, found) });
      }
    }
  }
  return pulses;
}

async function ask(github: GitHub, batch: ArtifactCursor[], tally: Tally): Promise<z.output<typeof node>[]> {
  const body = { query: pulseQuery, variables: { ids: batch.map(({ nodeId }) => nodeId) } };
  const response = await github.request({ repo: batch[0]?.repo ?? '', method: 'POST', path: 'graphql', body, tally });
  const { data, errors } = parseAnswer(answer, response.data);
  if (errors.some(({ type }) => type === 'RATE_LIMITED')) throw rateLimited(response.headers);
  // A field that failed is null, which would look the same next time whatever had changed behind it.
  const fault = errors.find(({ type }) => type !== 'NOT_FOUND');
  if (!data || fault) throw new Unavailable(`GitHub refused the batch query: ${fault?.message ?? 'no data'}`);
  return data.nodes.filter((found) => found !== null);
}

function shows({ observation, counts }: ArtifactReading, found: z.output<typeof node>): boolean {
  const { at, fields, checks, conflict } = observation;
  const verdict = found.statusCheckRollup?.state;
  return (
    at >= Date.parse(found.updatedAt) &&
    essenceOf('title', fields) === essenceOf('title', { title: found.title }) &&
    essenceOf('body', fields) === essenceOf('body', { body: unstamp(found.body).body }) &&
    fields.state?.state === (found.state ?? found.issueState)?.toLowerCase() &&
    fields.labels?.length === (found.labels?.nodes.length ?? 0) &&
    fields.draft === found.isDraft &&
    fields.base === found.baseRefName &&
    fields.head === found.headRefOid &&
    (counts?.comments ?? 0) >= found.comments.totalCount &&
    (counts?.reviews ?? 0) >= (found.reviews?.totalCount ?? 0) &&
    (counts?.dismissed ?? 0) >= (found.dismissed?.totalCount ?? 0) &&
    (counts?.allComments ?? 0) >= (found.totalCommentsCount ?? 0) &&
    (found.mergeable !== 'CONFLICTING' || conflict !== undefined) &&
    (verdict === undefined || checks?.state !== 'none') &&
    (verdict !== 'SUCCESS' || checks?.state === 'success')
  );
}
