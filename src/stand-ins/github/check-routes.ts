import { briefPullShape } from './artifact-shapes.js';
import type { RepositoryCall, Routes } from './call.js';
import { annotationShape, checkRunShape, statusShape, workflowRunShape } from './check-shapes.js';
import { combinedState, latestRuns, latestStatuses, linkedPullRequests } from './checks.js';
import { page } from './page.js';
import type { CheckRun, Commit, Json } from './records.js';
import { found, Refusal } from './refusal.js';
import { branchSha, commitOf } from './repositories.js';
import { repositoryShape, repositoryUrls } from './repository-shape.js';
import type { World } from './world.js';

export function checkRoutes(world: World): Routes<RepositoryCall> {
  return {
    'GET /commits/:ref/check-runs': (call) => {
      const all = call.query.get('filter') === 'all';
      const runs = namedCommit(call, 422).suites.flatMap((suite) => (all ? suite.runs : latestRuns(suite)));
      runs.sort((one, other) => (one.id < other.id ? 1 : -1));
      return page(call, runs, (run) => checkRunShape(world, run), counted('check_runs', runs));
    },

    'GET /commits/:ref/status': (call) => {
      const commit = namedCommit(call, 404);
      const statuses = latestStatuses(commit);
      const url = `${repositoryUrls(world, call.repository).api}/commits/${commit.sha}`;
      const rest = {
        sha: commit.sha,
        repository: repositoryShape(world, call.repository),
        commit_url: url,
        url: `${url}/status`,
      };
      return page(
        call,
        statuses,
        (status) => ({ ...statusShape(world, commit, status), creator: undefined }),
        (shaped) => ({ state: combinedState(statuses), statuses: shaped, total_count: statuses.length, ...rest }),
      );
    },

    'GET /commits/:ref/statuses': (call) => {
      const commit = namedCommit(call, 404);
      return page(call, commit.statuses.toReversed(), (status) => statusShape(world, commit, status));
    },

    'GET /commits/:ref/pulls': (call) =>
      page(call, linkedPullRequests(namedCommit(call, 422)), (pull) => briefPullShape(world, pull, 'rest')),

    'GET /check-runs/:id': (call) => ({ body: checkRunShape(world, namedRun(call)) }),

    'GET /check-runs/:id/annotations': (call) => {
      const { annotations = [], suite } = namedRun(call);
      return page(call, annotations, (annotation) => annotationShape(world, suite.commit, annotation));
    },

    'GET /actions/runs': (call) => {
      const sha = call.query.get('head_sha');
      const commits = sha ? [call.repository.commits.get(sha)] : [...call.repository.commits.values()];
      const suites = commits
        .flatMap((commit) => commit?.suites ?? [])
        .sort((one, other) => (one.id < other.id ? 1 : -1));
      const runs = suites.flatMap((suite) => (suite.workflowRun ? [{ suite, run: suite.workflowRun }] : []));
      return page(call, runs, ({ suite, run }) => workflowRunShape(world, suite, run), counted('workflow_runs', runs));
    },

    // A job has the ID of its check run, and a log once it has ended.
    'GET /actions/jobs/:id/logs': (call) => {
      const run = namedRun(call);
      if (!run.suite.workflowRun || run.status !== 'completed') throw new Refusal(404, 'Not Found');
      return {
        status: 302,
        headers: { Location: `${world.webUrl}/job-logs/${call.repository.id}/${run.id}` },
        body: '',
      };
    },
  };
}

/** Where a log's redirect leads. It takes no token, its text has timestamps, and a range must say where it starts. */
export function logRoutes(world: World): Routes {
  return {
    'GET /job-logs/:repositoryId/:id': ({ params: { repositoryId = '', id = '' }, range }) => {
      const { log, startedAt } = found(world.repositoriesById.get(repositoryId)?.checkRuns.get(id));
      const time = startedAt.replace('Z', '.0000000Z');
      const lines = (log?.replace(/\n$/, '').split('\n') ?? []).map((line) => `${time} ${line}\n`);
      const start = /^bytes=(\d+)-$/.exec(range)?.[1];
      const body = Buffer.from(lines.join(''))
        .subarray(Number(start ?? 0))
        .toString();
      return { status: start ? 206 : 200, headers: { 'Content-Type': 'text/plain' }, body };
    },
  };
}

function namedCommit({ repository, params: { ref = '' } }: RepositoryCall, statusIfUnknown: 404 | 422): Commit {
  const isKnown = repository.commits.has(ref) || [...repository.branches.values()].includes(ref);
  const sha = isKnown ? ref : branchSha(repository, ref);
  if (!sha) throw new Refusal(statusIfUnknown, `No commit found for SHA: ${ref}`);
  return commitOf(repository, sha);
}

function namedRun({ repository, params: { id = '' } }: RepositoryCall): CheckRun {
  return found(repository.checkRuns.get(id));
}

function counted(key: string, all: unknown[]): (shaped: Json[]) => Json {
  return (shaped) => ({ total_count: all.length, [key]: shaped });
}
