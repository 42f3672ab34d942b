import { z } from 'zod';
import { outsideText, parseOrRefuse } from '../../platform/fields.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { Fields, Observation } from '../artifact.js';
import type { ForgeEvent } from '../forge-event.js';
import {
  artifactId,
  commentOf,
  fieldsOf,
  forkerOf,
  inlineCommentOf,
  memberOf,
  openerOf,
  reviewsOf,
  timesOf,
} from './normalise.js';
import * as shapes from './shapes.js';

type Repository = z.output<typeof shapes.repository>;
type Content = Omit<ForgeEvent, 'provider' | 'name' | 'repoId'>;
export type EventReader = (body: unknown, repo: Repository, action: string) => Content;

const numbered = shapes.issue.pick({ number: true });
const withOrigin = shapes.pullRequest
  .pick({ number: true, user: true, body: true, head: true })
  .partial({ head: true });
const label = z.object({ name: z.string() }).nullish();
const sender = shapes.dispensable(shapes.user);
const payloads = {
  issues: z.object({ issue: shapes.issue, label, sender }),
  pullRequest: z.object({ pull_request: shapes.pullRequest, label, sender, after: z.string().nullish() }),
  comment: z.object({ issue: numbered, comment: shapes.comment }),
  inlineComment: z.object({ pull_request: withOrigin, comment: shapes.inlineComment }),
  review: z.object({ pull_request: numbered, review: shapes.review }),
  checkSuite: z.object({ check_suite: z.object({ id: shapes.dispensable(shapes.id), head_sha: shapes.sha }) }),
  checkRun: z.object({ check_run: z.object({ id: shapes.id, head_sha: shapes.sha }) }),
  status: z.object({ sha: shapes.sha }),
  push: z.object({ ref: outsideText }),
};

const issueChanged: EventReader = (body, repo, action) => {
  const payload = parseOrRefuse(payloads.issues, body);
  return changed(repo, payload.issue, action, payload);
};

const issueGone: EventReader = (body, repo, action) => {
  const { number, updated_at } = parseOrRefuse(payloads.issues, body).issue;
  const state = { state: 'closed', gone: action === 'deleted' ? 'deleted' : 'transferred' } as const;
  return about(repo, number, { at: updated_at, fields: { state } });
};

const pullRequestChanged: EventReader = (body, repo, action) => {
  const payload = parseOrRefuse(payloads.pullRequest, body);
  const content = changed(repo, payload.pull_request, action, payload);
  const { merged, merged_at, base } = payload.pull_request;
  // An App from before pushes were heard learns only in this way that a base has moved.
  if (action === 'closed' && (merged || merged_at)) return { ...content, movedBranch: base?.ref };
  // The new head's checks can have finished, unmatched, before we heard of it.
  return action === 'synchronize' ? { ...content, checks: { headSha: payload.pull_request.head.sha } } : content;
};

const reviewed: EventReader = (body, repo, action) => {
  const { pull_request, review } = parseOrRefuse(payloads.review, body);
  const reviews = reviewsOf(action === 'dismissed' ? { ...review, state: 'dismissed' } : review);
  return about(repo, pull_request.number, { reviews });
};

const bearingOnMerge: EventReader = (body, repo) => {
  const { number } = parseOrRefuse(z.object({ pull_request: numbered }), body).pull_request;
  return { ...about(repo, number, {}), bearsOnMerge: true };
};

const each = (actions: string[], read: EventReader): Record<string, EventReader> =>
  Object.fromEntries(actions.map((action) => [action, read]));
const sharedActions = ['opened', 'closed', 'reopened', 'edited', 'labeled', 'unlabeled'];

/** By event, then action. `status` and `push` have none. */
export const eventReaders: Record<string, Record<string, EventReader>> = {
  issues: { ...each(sharedActions, issueChanged), ...each(['deleted', 'transferred'], issueGone) },
  pull_request: {
    ...each([...sharedActions, 'synchronize', 'converted_to_draft', 'ready_for_review'], pullRequestChanged),
    ...each(['enqueued', 'dequeued', 'review_requested', 'review_request_removed'], bearingOnMerge),
  },
  pull_request_review_thread: each(['resolved', 'unresolved'], bearingOnMerge),
  pull_request_review: each(['submitted', 'dismissed'], reviewed),
  issue_comment: {
    created(body, repo) {
      const { issue, comment } = parseOrRefuse(payloads.comment, body);
      return about(repo, issue.number, { comments: [commentOf(comment)] });
    },
  },
  pull_request_review_comment: {
    created(body, repo) {
      const { pull_request, comment } = parseOrRefuse(payloads.inlineComment, body);
      return about(repo, pull_request.number, {
        comments: [inlineCommentOf(comment)],
        forkedBy: forkerOf(repo.id, pull_request),
      });
    },
  },
  check_suite: { completed: (body, repo) => readCommit('check_suite', body, repo) },
  check_run: { completed: (body, repo) => readCommit('check_run', body, repo) },
  status: { '': (body, repo) => readCommit('status', body, repo) },
  push: { '': (body, repo) => readCommit('push', body, repo) },
};

/** An App made before these were used works without them, and hears some things later. */
export const laterEvents = ['check_run', 'pull_request_review_thread', 'push'];

const passedRun = z.object({ check_run: z.object({ conclusion: z.enum(['success', 'neutral', 'skipped']) }) });
const branchPush = z.object({ ref: z.string().startsWith('refs/heads/'), deleted: z.literal(false).optional() });

/** A run that passes is heard with the end of its suite. */
export function isOfNoUse(event: string, body: unknown): boolean {
  return event === 'check_run'
    ? passedRun.safeParse(body).success
    : event === 'push' && !branchPush.safeParse(body).success;
}

const located = numbered.extend({ updated_at: shapes.dispensable(shapes.issue.shape.updated_at) });

/** All that a webhook must say: what it is about. A read then brings whatever else it held. */
export function readSubject(event: string, body: unknown, repo: Repository): Content {
  if (['check_suite', 'check_run', 'status', 'push'].includes(event)) return readCommit(event, body, repo);
  const { number, updated_at: at = 0 } = event.startsWith('pull_request')
    ? parseOrRefuse(z.object({ pull_request: located }), body).pull_request
    : parseOrRefuse(z.object({ issue: located }), body).issue;
  return about(repo, number, { at }, true);
}

function readCommit(event: string, body: unknown, repo: Repository): Content {
  if (event === 'push')
    return { subject: repo.full_name, movedBranch: parseOrRefuse(payloads.push, body).ref.replace('refs/heads/', '') };
  if (event === 'check_run') {
    const { id, head_sha } = parseOrRefuse(payloads.checkRun, body).check_run;
    return { subject: repo.full_name, checks: { headSha: head_sha, finishedSuiteId: `run/${id}` } };
  }
  if (event === 'status')
    return { subject: repo.full_name, checks: { headSha: parseOrRefuse(payloads.status, body).sha } };
  const { id, head_sha } = parseOrRefuse(payloads.checkSuite, body).check_suite;
  return { subject: repo.full_name, checks: { headSha: head_sha, finishedSuiteId: id } };
}

function about(repo: Repository, number: number, observed: Partial<Observation>, doubtful?: boolean): Content {
  return {
    subject: artifactName('github', { repo: repo.full_name, number }),
    artifact: { id: artifactId(repo.id, number), observation: { at: 0, fields: {}, ...observed }, doubtful },
  };
}

interface Claims {
  label?: { name: string } | null;
  after?: string | null;
  sender?: shapes.Issue['user'];
}

function changed(
  repo: Repository,
  artifact: shapes.Issue | shapes.PullRequest,
  action: string,
  claims: Claims,
): Content {
  const fields = fieldsOf(repo.full_name, artifact);
  const doubtful = !bearsOut(action, fields, claims);
  const changedBy = claims.sender && openerOf({ user: claims.sender, body: '' });
  const content = about(
    repo,
    artifact.number,
    { ...timesOf(artifact), fields: doubtful ? {} : fields, opener: openerOf(artifact), changedBy },
    doubtful,
  );
  if (action !== 'opened') return content;
  const kind = 'head' in artifact ? 'pull_request' : 'issue';
  return { ...content, arrival: { containerId: repo.id, kind, member: memberOf(repo, artifact) } };
}

/** Whether the artifact in a payload shows what its action says has happened. */
function bearsOut(action: string, { state, labels, head, draft }: Partial<Fields>, { label, after }: Claims): boolean {
  const hasLabel = labels?.some(({ name }) => name === label?.name);
  const expectations: Record<string, boolean> = {
    closed: state !== undefined && state.state !== 'open',
    reopened: state?.state === 'open',
    labeled: !label || hasLabel === true,
    unlabeled: hasLabel === false,
    synchronize: !after || after === head,
    converted_to_draft: draft === true,
    ready_for_review: draft === false,
  };
  return expectations[action] ?? true;
}
