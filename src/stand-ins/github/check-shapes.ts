import { appShape, userShape } from './account-shapes.js';
import { artifactUrls } from './artifact-shapes.js';
import { latestRuns, linkedPullRequests, suiteOutcome } from './checks.js';
import type {
  Annotation,
  CheckRun,
  CheckSuite,
  Commit,
  CommitStatus,
  Json,
  Pull,
  PullRequest,
  Repository,
} from './records.js';
import { repositoryShape, repositoryUrls } from './repository-shape.js';
import type { World } from './world.js';

export function checkRunShape(world: World, run: CheckRun): Json {
  const { commit, app, workflowRun, id: suiteId } = run.suite;
  const { api, web } = repositoryUrls(world, commit.repository);
  const page = workflowRun ? `${web}/actions/runs/${workflowRun.id}/job/${run.id}` : `${web}/runs/${run.id}`;
  return {
    id: run.id,
    node_id: run.nodeId,
    name: run.name,
    head_sha: commit.sha,
    status: run.status,
    conclusion: run.conclusion,
    started_at: run.startedAt,
    completed_at: run.completedAt,
    external_id: '',
    url: `${api}/check-runs/${run.id}`,
    html_url: page,
    details_url: page,
    output: {
      title: run.summary ? run.name : null,
      summary: run.summary ?? null,
      text: null,
      annotations_count: run.annotations?.length ?? 0,
      annotations_url: `${api}/check-runs/${run.id}/annotations`,
    },
    check_suite: { id: suiteId },
    app: appShape(world, app),
    pull_requests: openPullReferences(world, commit),
  };
}

export function annotationShape(world: World, { repository, sha }: Commit, annotation: Annotation): Json {
  const { path, line, message, level = 'failure' } = annotation;
  return {
    path,
    message,
    annotation_level: level,
    start_line: line,
    end_line: line,
    start_column: null,
    end_column: null,
    title: '',
    raw_details: '',
    blob_href: `${repositoryUrls(world, repository).web}/blob/${sha}/${path}`,
  };
}

export function suiteShape(world: World, suite: CheckSuite, foreignPulls: PullRequest[]): Json {
  const url = `${repositoryUrls(world, suite.commit.repository).api}/check-suites/${suite.id}`;
  return {
    ...suiteFields(world, suite),
    id: suite.id,
    node_id: suite.nodeId,
    url,
    check_runs_url: `${url}/check-runs`,
    latest_check_runs_count: latestRuns(suite).length,
    before: null,
    after: suite.commit.sha,
    app: appShape(world, suite.app),
    pull_requests: [
      ...foreignPulls.map((pull) => pullReference(world, pull)),
      ...openPullReferences(world, suite.commit),
    ],
  };
}

export function workflowRunShape(world: World, suite: CheckSuite, run: NonNullable<CheckSuite['workflowRun']>): Json {
  const { api, web } = repositoryUrls(world, suite.commit.repository);
  const url = `${api}/actions/runs/${run.id}`;
  const repository = repositoryShape(world, suite.commit.repository);
  return {
    ...suiteFields(world, suite),
    id: run.id,
    node_id: run.nodeId,
    name: run.name,
    display_title: run.name,
    path: `.github/workflows/${run.name.toLowerCase().replace(/\W+/g, '-')}.yml`,
    event: run.event,
    workflow_id: run.workflowId,
    check_suite_id: suite.id,
    check_suite_node_id: suite.nodeId,
    run_number: suite.commit.suites.indexOf(suite) + 1,
    run_attempt: run.attempt,
    url,
    html_url: `${web}/actions/runs/${run.id}`,
    workflow_url: `${api}/actions/workflows/${run.workflowId}`,
    check_suite_url: `${api}/check-suites/${suite.id}`,
    ...Object.fromEntries(
      ['jobs', 'logs', 'artifacts', 'cancel', 'rerun'].map((name) => [`${name}_url`, `${url}/${name}`]),
    ),
    repository,
    head_repository: repository,
    pull_requests: openPullReferences(world, suite.commit),
  };
}

export function statusShape(world: World, { repository, sha }: Commit, status: CommitStatus): Json {
  return {
    id: status.id,
    node_id: status.nodeId,
    context: status.context,
    state: status.state,
    description: status.description,
    target_url: status.targetUrl,
    avatar_url: null,
    url: `${repositoryUrls(world, repository).api}/statuses/${sha}`,
    creator: userShape(world, status.creator),
    created_at: status.createdAt,
    updated_at: status.createdAt,
  };
}

function suiteFields(world: World, suite: CheckSuite): Json {
  const { sha } = suite.commit;
  const author = { name: 'Alice', email: 'alice@example.com' };
  return {
    ...suiteOutcome(suite),
    head_sha: sha,
    head_branch: linkedPullRequests(suite.commit)[0]?.pull.head.branch ?? null,
    head_commit: { id: sha, tree_id: sha, message: 'A commit', timestamp: world.createdAt, author, committer: author },
    created_at: suite.createdAt,
    updated_at: suite.updatedAt,
  };
}

/** Each has its present head, even when the commit is an old one. */
function openPullReferences(world: World, commit: Commit): Json[] {
  return linkedPullRequests(commit)
    .filter(({ closedAt }) => !closedAt)
    .map((pull) => pullReference(world, pull));
}

function pullReference(world: World, pullRequest: PullRequest): Json {
  const { pull, number } = pullRequest;
  const side = (repository: Repository, { branch, sha }: Pull['base']): Json => {
    return {
      ref: branch,
      sha,
      repo: { id: repository.id, name: repository.name, url: repositoryUrls(world, repository).api },
    };
  };
  const url = artifactUrls(world, pullRequest).pull;
  return {
    id: pull.id,
    number,
    url,
    head: side(pull.head.repository, pull.head),
    base: side(pullRequest.repository, pull.base),
  };
}
