import { z } from 'zod';
import { parseOrRefuse } from '../../platform/fields.js';
import type { Fields, Observation } from '../artifact.js';
import type { ForgeEvent } from '../forge-event.js';
import { artifactName } from '../../subscriptions/subscription.js';
import {
  artifactId,
  commentOf,
  fieldsOf,
  forkerOf,
  inlineCommentOf,
  memberOf,
  openerOf,
  reviewsOf,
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
const sender = shapes.user.optional().catch(undefined);
const payloads = {
  // The event's name is unsigned, and a comment's `deleted` must not pass for its issue's.
  issues: z.object({ issue: shapes.issue, label, sender, comment: z.never('an issues event has none').optional() }),
  pullRequest: z.object({ pull_request: shapes.pullRequest, label, sender, after: z.string().nullish() }),
  comment: z.object({ issue: numbered, comment: shapes.comment }),
  inlineComment: z.object({ pull_request: withOrigin, comment: shapes.inlineComment }),
  review: z.object({ pull_request: numbered, review: shapes.review }),
  checkSuite: z.object({ check_suite: z.object({ id: shapes.id.optional(), head_sha: shapes.sha }) }),
  status: z.object({ sha: shapes.sha }),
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
  // The new head's checks can have finished, unmatched, before we heard of it.
  return action === 'synchronize' ? { ...content, checks: { headSha: payload.pull_request.head.sha } } : content;
};

const reviewed: EventReader = (body, repo, action) => {
  const { pull_request, review } = parseOrRefuse(payloads.review, body);
  const reviews = reviewsOf(action === 'dismissed' ? { ...review, state: 'dismissed' } : review);
  return about(repo, pull_request.number, { reviews });
};

const each = (actions: string[], read: EventReader): Record<string, EventReader> =>
  Object.fromEntries(actions.map((action) => [action, read]));
const sharedActions = ['opened', 'closed', 'reopened', 'edited', 'labeled', 'unlabeled'];

/** By event, then action. `status` has none. */
export const eventReaders: Record<string, Record<string, EventReader>> = {
  issues: { ...each(sharedActions, issueChanged), ...each(['deleted', 'transferred'], issueGone) },
  pull_request: each([...sharedActions, 'synchronize', 'converted_to_draft', 'ready_for_review'], pullRequestChanged),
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
  check_suite: {
    completed(body, repo) {
      const { id, head_sha } = parseOrRefuse(payloads.checkSuite, body).check_suite;
      return { subject: repo.full_name, checks: { headSha: head_sha, finishedSuiteId: id } };
    },
  },
  status: {
    '': (body, repo) => ({ subject: repo.full_name, checks: { headSha: parseOrRefuse(payloads.status, body).sha } }),
  },
};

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
    { at: artifact.updated_at, fields: doubtful ? {} : fields, opener: openerOf(artifact), changedBy },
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
