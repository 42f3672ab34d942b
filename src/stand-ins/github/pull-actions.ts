import { userShape } from './account-shapes.js';
import { artifactWebhooks } from './artifact-webhooks.js';
import { addPullRequest, headKey, moveHead } from './artifacts.js';
import type { By, NewIssue } from './issue-actions.js';
import { forgetMergeability } from './mergeability.js';
import type { Protection, PullRequest, Repository } from './records.js';
import { knownPullRequest, knownRepository, type ArtifactRef, type RepositoryRef } from './references.js';
import { branchSha, commitOf, DEFAULT_BRANCH, forkOf, newSha } from './repositories.js';
import { artifactView, type ArtifactView } from './views.js';
import { repositoryWebhooks, type Webhook } from './webhook.js';
import { PEOPLE, type World } from './world.js';

export interface NewPullRequest extends NewIssue {
  /** Pushed now if it is unknown. A new one when absent. */
  branch?: string;
  sha?: string;
  base?: string;
  /** The branch is in the author's fork. */
  fork?: boolean;
  draft?: boolean;
}

/** The webhook's word for each, and the timeline's. */
const QUEUE_REASONS = {
  CI_FAILURE: 'failed_checks',
  MERGE_CONFLICT: 'merge_conflict',
  MANUAL: 'manual',
  MERGE: 'merged',
};

interface Push extends By {
  sha?: string;
  /** The inline comments so far lose their `line`, and keep `original_line`. */
  outdatesComments?: boolean;
}

/** What people do with branches and pull requests. Webhooks are returned unsent. */
export interface PullActions {
  /** Makes the branch known, moves the open pull requests that come from it, and unsettles those that go into it. */
  pushBranch: (repo: RepositoryRef, branch: string, sha?: string) => Webhook[];
  openPullRequest: (
    repo: RepositoryRef,
    fields?: NewPullRequest,
  ) => { pullRequest: ArtifactView & { headSha: string }; webhooks: Webhook[] };
  push: (pullRequest: ArtifactRef, options?: Push) => Webhook[];
  draft: (pullRequest: ArtifactRef, options?: By) => Webhook[];
  ready: (pullRequest: ArtifactRef, options?: By) => Webhook[];
  /** It is null from opening, and again from each push, until this is called. No webhook, and `updated_at` stays. */
  setMergeable: (pullRequest: ArtifactRef, mergeable: boolean | null) => void;
  /** Its base moves too. It does not touch any git behind the repository. */
  merge: (pullRequest: ArtifactRef, options?: By) => Webhook[];
  /** In place of the branch's earlier rules. */
  protect: (repo: RepositoryRef, branch: string, protection: Protection) => void;
  requestReview: (pullRequest: ArtifactRef, login: string) => Webhook[];
  enqueue: (pullRequest: ArtifactRef) => Webhook[];
  /** `sha` is the commit that the queue made and tested. */
  dequeue: (pullRequest: ArtifactRef, reason: keyof typeof QUEUE_REASONS, sha?: string) => Webhook[];
}

export function pullActions(world: World): PullActions {
  function push(pullRequest: PullRequest, { sha = newSha(), outdatesComments, by }: Push): Webhook[] {
    const before = pullRequest.pull.head.sha;
    moveHead(world, pullRequest, sha);
    if (outdatesComments) for (const comment of pullRequest.pull.inlineComments) comment.outdated = true;
    return artifactWebhooks(world, pullRequest, world.author(by), { action: 'synchronize', before, after: sha });
  }

  function moveBranch(repository: Repository, branch: string, after: string): Webhook[] {
    const before = repository.branches.get(branch);
    repository.branches.set(branch, after);
    forgetMergeability(repository, branch);
    const flags = { created: !before, deleted: false, forced: false };
    const rest = {
      base_ref: null,
      compare: world.webUrl,
      commits: [],
      head_commit: null,
      pusher: { name: PEOPLE.author },
    };
    const body = { ref: `refs/heads/${branch}`, before: before ?? '0'.repeat(40), after, ...flags, ...rest };
    return repositoryWebhooks(world, repository, 'push', world.author(), body);
  }

  function setDraft(ref: ArtifactRef, draft: boolean, { by }: By = {}): Webhook[] {
    const pullRequest = knownPullRequest(world, ref);
    pullRequest.pull.draft = draft;
    pullRequest.updatedAt = world.clock.tick();
    return artifactWebhooks(world, pullRequest, world.author(by), {
      action: draft ? 'converted_to_draft' : 'ready_for_review',
    });
  }

  return {
    pushBranch(repo, branch, sha = newSha()) {
      const repository = knownRepository(world, repo);
      const pushed = moveBranch(repository, branch, sha);
      commitOf(repository, sha);
      const pulls = repository.pullsByHead.get(headKey(repository.owner.login, branch)) ?? [];
      return pulls
        .filter(({ closedAt, pull }) => !closedAt && pull.head.sha !== sha)
        .flatMap((pull) => push(pull, { sha }))
        .concat(pushed);
    },

    openPullRequest(repo, fields = {}) {
      const repository = knownRepository(world, repo);
      const { title = 'A pull request', body = '', labels = [], base = DEFAULT_BRANCH, draft = false } = fields;
      const user = world.author(fields.by);
      const headRepository = fields.fork ? forkOf(world, repository, user ?? world.user('ghost')) : repository;
      const head = fields.branch ?? `change-${repository.artifacts.size + 1}`;
      headRepository.branches.set(head, fields.sha ?? branchSha(headRepository, head) ?? newSha());
      const opened = addPullRequest(
        world,
        repository,
        { title, body, labels, user },
        { headRepository, head, base, draft },
      );
      return {
        pullRequest: { ...artifactView(world, opened), headSha: opened.pull.head.sha },
        webhooks: artifactWebhooks(world, opened, user, { action: 'opened' }),
      };
    },

    push: (ref, options = {}) => push(knownPullRequest(world, ref), options),
    draft: (ref, options) => setDraft(ref, true, options),
    ready: (ref, options) => setDraft(ref, false, options),

    setMergeable(ref, mergeable) {
      knownPullRequest(world, ref).pull.mergeable = mergeable;
    },

    merge(ref, options) {
      const pullRequest = knownPullRequest(world, ref);
      const by = world.author(options?.by);
      pullRequest.closedAt = pullRequest.updatedAt = world.clock.tick();
      const sha = newSha();
      pullRequest.pull.merge = { sha, by };
      pullRequest.pull.mergeable = null;
      const pushed = moveBranch(pullRequest.repository, pullRequest.pull.base.branch, sha);
      return [...artifactWebhooks(world, pullRequest, by, { action: 'closed' }), ...pushed];
    },

    protect: (repo, branch, protection) => void knownRepository(world, repo).protections.set(branch, protection),

    requestReview(ref, login) {
      const [pullRequest, user] = [knownPullRequest(world, ref), world.user(login)];
      pullRequest.pull.requestedReviewers.push(user);
      pullRequest.updatedAt = world.clock.tick();
      const details = { action: 'review_requested', requested_reviewer: userShape(world, user, 'webhook') };
      return artifactWebhooks(world, pullRequest, world.author(), details);
    },

    enqueue(ref) {
      const pullRequest = knownPullRequest(world, ref);
      pullRequest.pull.isQueued = true;
      return artifactWebhooks(world, pullRequest, world.author(), { action: 'enqueued' });
    },

    dequeue(ref, reason, sha = newSha()) {
      const pullRequest = knownPullRequest(world, ref);
      const removal = { ...world.identify('RFMQE'), createdAt: world.clock.tick(), reason: QUEUE_REASONS[reason], sha };
      pullRequest.pull.isQueued = false;
      pullRequest.pull.queueRemovals.push(removal);
      return artifactWebhooks(world, pullRequest, world.user('github-merge-queue[bot]'), {
        action: 'dequeued',
        reason,
      });
    },
  };
}
