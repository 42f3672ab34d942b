import { checkRunShape, statusShape, suiteShape } from './check-shapes.js';
import { suiteOutcome } from './checks.js';
import type { Annotation, CheckRun, CheckStatus, CheckSuite, Commit, CommitStatus, Conclusion } from './records.js';
import { known, knownCommit, knownPullRequest, type ArtifactRef, type CommitRef } from './references.js';
import { fullName } from './repositories.js';
import { repositoryUrls } from './repository-shape.js';
import { repositoryWebhooks, type Webhook } from './webhook.js';
import { getOrCreate, type World } from './world.js';

const ACTIONS = 'github-actions';

export interface CheckRunFields {
  name: string;
  /** `completed` when absent. */
  status?: CheckStatus;
  /** `success` when absent from a completed run. */
  conclusion?: Conclusion;
  summary?: string;
  log?: string;
  annotations?: Annotation[];
}

export interface SuiteOptions {
  /** `github-actions` when absent. Only that App has workflows and logs. */
  app?: string;
  /** `CI` when absent. */
  workflow?: string;
  /** What started the workflow: `pull_request` when absent. */
  event?: string;
  /** Runs again in the newest suite of that App and workflow. In a new suite, the old results stay listed. */
  sameSuite?: boolean;
  /** Pull requests of other repositories, which the webhook lists before the commit's own. */
  alsoLists?: ArtifactRef[];
}

export interface NewStatus {
  context: string;
  state: CommitStatus['state'];
  description?: string;
  targetUrl?: string;
}

/** What CI does. Webhooks are returned unsent, the suite's first if all its runs have completed, then one for each run that just has. */
export interface CheckActions {
  runChecks: (commit: CommitRef, runs: CheckRunFields[], options?: SuiteOptions) => Webhook[];
  /** A workflow run with no job, and so no check run: its file is invalid, or it waits for approval. */
  endWithoutJobs: (commit: CommitRef, conclusion: Conclusion, options?: SuiteOptions) => Webhook[];
  /** Changes the newest run of that name, which keeps its ID. */
  updateCheck: (commit: CommitRef, run: CheckRunFields, options?: Pick<SuiteOptions, 'app' | 'workflow'>) => Webhook[];
  setStatus: (commit: CommitRef, status: NewStatus) => Webhook[];
}

export function checkActions(world: World): CheckActions {
  function addSuite(
    commit: Commit,
    { app = ACTIONS, workflow = 'CI', event = 'pull_request' }: SuiteOptions,
  ): CheckSuite {
    const now = world.clock.now();
    const suite: CheckSuite = {
      ...world.identify('CS'),
      commit,
      app: world.app(app),
      runs: [],
      createdAt: now,
      updatedAt: now,
    };
    if (app === ACTIONS) {
      const workflowId = getOrCreate(commit.repository.workflowIds, workflow, () => world.nextId());
      suite.workflowRun = { ...world.identify('WFR'), name: workflow, workflowId, event, attempt: 0 };
    }
    commit.suites.push(suite);
    return suite;
  }

  function suiteChanged(suite: CheckSuite, alsoLists: ArtifactRef[] = []): Webhook[] {
    suite.updatedAt = world.clock.now();
    if (suiteOutcome(suite).status !== 'completed') return [];
    const foreignPulls = alsoLists.map((ref) => knownPullRequest(world, ref));
    const body = { action: 'completed', check_suite: suiteShape(world, suite, foreignPulls) };
    return repositoryWebhooks(world, suite.commit.repository, 'check_suite', world.bot(suite.app), body);
  }

  function runChanged(run: CheckRun): Webhook[] {
    if (run.status !== 'completed') return [];
    const body = { action: 'completed', check_run: checkRunShape(world, run) };
    return repositoryWebhooks(world, run.suite.commit.repository, 'check_run', world.bot(run.suite.app), body);
  }

  return {
    runChecks(ref, runs, options = {}) {
      const commit = knownCommit(world, ref);
      const now = world.clock.tick();
      const suite = options.sameSuite
        ? known(suitesOf(commit, options).at(-1), 'suite to run again')
        : addSuite(commit, options);
      if (suite.workflowRun) suite.workflowRun.attempt += 1;
      for (const fields of runs) {
        const run = { ...world.identify('CR'), ...fields, ...progress(fields, now), suite, startedAt: now };
        suite.runs.push(run);
        commit.repository.checkRuns.set(String(run.id), run);
      }
      return [
        ...suiteChanged(suite, options.alsoLists),
        ...suite.runs.slice(suite.runs.length - runs.length).flatMap(runChanged),
      ];
    },

    endWithoutJobs(ref, conclusion, options = {}) {
      return suiteChanged(Object.assign(addSuite(knownCommit(world, ref), options), { conclusion }));
    },

    updateCheck(ref, fields, options = {}) {
      const runs = suitesOf(knownCommit(world, ref), options).flatMap((suite) => suite.runs);
      const run = known(
        runs.findLast(({ name }) => name === fields.name),
        `check run ${fields.name}`,
      );
      Object.assign(run, fields, progress(fields, world.clock.tick()));
      return [...suiteChanged(run.suite), ...runChanged(run)];
    },

    setStatus(ref, { context, state, description = null, targetUrl = null }) {
      const commit = knownCommit(world, ref);
      const { repository, sha } = commit;
      const creator = world.user('ci-service');
      const status = {
        ...world.identify('SC'),
        context,
        state,
        description,
        targetUrl,
        creator,
        createdAt: world.clock.tick(),
      };
      commit.statuses.push(status);
      const { node_id: _nodeId, url: _url, creator: _creator, ...fields } = statusShape(world, commit, status);
      const { api, web } = repositoryUrls(world, repository);
      return repositoryWebhooks(world, repository, 'status', creator, {
        ...fields,
        sha,
        name: fullName(repository),
        commit: { sha, url: `${api}/commits/${sha}`, html_url: `${web}/commit/${sha}` },
        branches: [...repository.branches]
          .filter(([, tip]) => tip === sha)
          .map(([name]) => ({ name, commit: { sha }, protected: false })),
      });
    },
  };
}

function suitesOf(commit: Commit, { app, workflow }: SuiteOptions): CheckSuite[] {
  return commit.suites.filter(
    (suite) => (!app || suite.app.slug === app) && (!workflow || suite.workflowRun?.name === workflow),
  );
}

function progress(fields: CheckRunFields, now: string): Pick<CheckRun, 'status' | 'conclusion' | 'completedAt'> {
  const { status = 'completed', conclusion = 'success' } = fields;
  return status === 'completed'
    ? { status, conclusion, completedAt: now }
    : { status, conclusion: null, completedAt: null };
}
