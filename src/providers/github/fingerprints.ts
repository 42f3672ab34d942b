import { z } from 'zod';
import { digest } from '../../platform/digest.js';
import { ifRefused, Unavailable } from '../../platform/failures.js';
import type { ArtifactCursor, ArtifactReading, Fingerprint, Tally } from '../reader.js';
import { comparisonKey } from '../snapshot.js';
import { unstamp } from '../stamp.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { rateLimited } from './errors.js';
import { envelope } from './graphql.js';
import { isWorkflow } from './roll-up.js';

// The content too, since `updatedAt` cannot show a second change within one second.
const shared = 'id updatedAt title body labels(first: 100) { nodes { id } } comments { totalCount }';

export const fingerprintQuery = `query Fingerprints($ids: [ID!]!) {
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
const answer = envelope.extend({
  // What was deleted or is hidden from us comes as null, beside an error.
  data: z.object({ nodes: z.array(node.nullable().catch(null)) }).nullish(),
});

/** Half of what GitHub allows, to stay inside its ten seconds a query. */
const batchSize = 50;

export async function readFingerprints(
  github: GitHub,
  cursors: ArtifactCursor[],
  tally: Tally,
): Promise<Map<string, Fingerprint>> {
  const fingerprints = new Map<string, Fingerprint>();
  const ownerOf = ({ repo }: ArtifactCursor): string | undefined => repo.split('/')[0];
  for (const owner of new Set(cursors.map(ownerOf))) {
    const owned = cursors.filter((cursor) => ownerOf(cursor) === owner && cursor.nodeId !== null);
    for (let start = 0; start < owned.length; start += batchSize) {
      const batch = owned.slice(start, start + batchSize);
      // An owner who has removed the App must not cost the other owners their fingerprints.
      for (const found of await ask(github, batch, tally).catch(ifRefused([]))) {
        const cursor = batch.find(({ nodeId }) => nodeId === found.id);
        if (cursor)
          fingerprints.set(cursor.id, { digest: digest(found), isShownBy: (reading) => shows(reading, found) });
      }
    }
  }
  return fingerprints;
}

async function ask(github: GitHub, batch: ArtifactCursor[], tally: Tally): Promise<z.output<typeof node>[]> {
  const body = { query: fingerprintQuery, variables: { ids: batch.map(({ nodeId }) => nodeId) } };
  const response = await github.request({ repo: batch[0]?.repo ?? '', method: 'POST', path: 'graphql', body, tally });
  const { data, errors } = parseAnswer(answer, response.data);
  if (errors.some(({ type }) => type === 'RATE_LIMITED')) throw rateLimited(response.headers);
  const fault = errors.find(({ path }) => typeof path?.[1] !== 'number');
  if (!data || fault) throw new Unavailable(`GitHub refused the batch query: ${fault?.message ?? 'no data'}`);
  // A field that failed is null, which would look the same next time whatever had changed behind it.
  const spoiled = new Set(errors.map(({ path }) => path?.[1]));
  return data.nodes.flatMap((found, index) => (found && !spoiled.has(index) ? found : []));
}

function shows({ observation, counts }: ArtifactReading, found: z.output<typeof node>): boolean {
  const { at, fields, checks, conflict } = observation;
  const verdict = found.statusCheckRollup?.state;
  // The fingerprint does not show a workflow's own run. One that is pending can end unseen, so it has to be read again.
  const jobs =
    checks?.checks.filter(
      (check) => check.detail !== 'expected' && (!isWorkflow(check) || check.state === 'pending'),
    ) ?? [];
  return (
    at >= Date.parse(found.updatedAt) &&
    comparisonKey('title', fields) === comparisonKey('title', { title: found.title }) &&
    comparisonKey('body', fields) === comparisonKey('body', { body: unstamp(found.body).body }) &&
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
    (verdict === undefined || jobs.length > 0) &&
    (verdict !== 'SUCCESS' || jobs.every(({ state }) => state === 'success'))
  );
}
