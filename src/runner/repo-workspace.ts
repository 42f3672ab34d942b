import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Turn } from '../client/agent-calls.js';
import { ApiError } from '../client/http.js';
import type { WorkRepo } from '../client/index.js';
import type { WorkspaceRepo } from './driver.js';
import { type Clone, Clones } from './git/clones.js';
import { fillIn } from './git/contents.js';
import { fetchTopic, type Sighting } from './git/fetch.js';
import { GitFailure, gitWith } from './git/git.js';
import { type Look, look } from './git/look.js';
import { objectsOf, setUpstream } from './git/own-repository.js';
import { openOwnStore } from './git/own-store.js';
import { readRecord, saveRecord } from './git/record.js';
import { Routes } from './git/routes.js';
import {
  agentsGitSettings,
  type GatewayPass,
  type Route,
  runnersGitSettings,
  withGitSettings,
} from './git/settings.js';
import { openSharedStore } from './git/store.js';
import { branchPatterns } from './git/topic-branch.js';
import { Worktree } from './git/worktree.js';
import type { Environment, RunnerLog } from './options.js';
import type { Room } from './sandbox/policy.js';
import { Sandbox } from './sandbox/sandbox.js';
import { Scope } from './scope.js';
import { ServerLink } from './server-link.js';
import { setUp } from './set-up.js';
import { StateDir } from './state-dir.js';
import { cut, paragraphs } from './text.js';
import { TurnLog } from './turn-log.js';
/** A remote that takes longer than this is taken to be away. */
const fetchMs = 300_000;

export interface RepoSurroundings {
  clones: Clones;
  routes: Routes;
  sandbox?: Sandbox;
  state: StateDir;
  link: ServerLink;
  handle: string;
  log: RunnerLog;
  gitEnvironment: Environment;
  /** The agent's. */
  environment: Environment;
}

export interface Preparing {
  turn: Turn;
  agent: Look['agent'];
  log: Pick<TurnLog, 'write' | 'endPassages'>;
  signal: AbortSignal;
}

/** One of a topic's repositories, and how it is reached. */
export interface Wanted {
  clone: Clone;
  repo: WorkRepo;
  route: Route;
  pass: GatewayPass | undefined;
}

export function roomOf(
  state: StateDir,
  topicId: string,
  { repo, directory }: Pick<WorkspaceRepo, 'repo' | 'directory'>,
): Room {
  return { folder: join(state.topics, topicId), directory, borrows: objectsOf(state.mirror(repo)) };
}

export interface PreparedRepo extends WorkspaceRepo {
  isOnBranch: boolean;
  /** Someone else's pull request that it is for. One that can only be read was fetched as `tip`. */
  visit?: WorkRepo['pullRequest'] & { tip?: string };
  notes: string[];
  /** For people too. */
  warning?: string;
  /** Call it when the agent has answered. Until then, each turn tells it again what was done to its worktree. */
  onHeard(): void;
}

/** Looks at one of a topic's repositories, and has its worktree ready to work in. */
export async function prepareRepo(
  surroundings: RepoSurroundings,
  wanted: Wanted,
  preparing: Preparing,
): Promise<PreparedRepo> {
  const { state, handle, sandbox, environment } = surroundings;
  const { clone, repo, route, pass } = wanted;
  const { turn, agent, log, signal } = preparing;
  const { topic } = turn;
  const onOutput = (text: string): void => log.write('output', text);
  const settings = runnersGitSettings(pass, route);
  const gitEnvironment = withGitSettings(surroundings.gitEnvironment, settings);
  const [git, loud] = [gitWith(gitEnvironment, signal), gitWith(gitEnvironment, signal, onOutput)];

  const directory = state.worktree(clone.name, topic.id);
  const file = state.record(clone.name, topic.id);
  const record = { ...readRecord(file), lastTurnId: turn.id };
  const save = (): void => saveRecord(file, record);
  const room = roomOf(state, topic.id, { repo: clone.name, directory });
  const request = { clones: surroundings.clones, clone, route, directory, record, save, git, loud, signal };
  const { pullRequest } = repo;
  const visited = pullRequest?.branch ?? undefined;
  const store = await (sandbox || visited
    ? openOwnStore({
        ...request,
        confined: sandbox && { sandbox, room, settings },
        onOutput,
        mirror: state.mirror(clone.name),
        branches: branchPatterns(topic.id, handle),
        isCold: agent === 'cold',
      })
    : openSharedStore(request));
  const { worktree } = store;

  const seen = await new Scope(signal)
    .abortAfter(fetchMs, new GitFailure(`The remote did not answer within ${fetchMs / 60_000} minutes.`))
    .run((inTime) =>
      fetchTopic(git, gitWith(gitEnvironment, inTime), {
        clone,
        store,
        topicId: topic.id,
        handle,
        pullRequest,
        stackedOn: repo.base,
      }),
    );
  // In a shared clone, `origin/BRANCH` of another topic is the lease of that topic's forced push, and must not move.
  const isOthersRef = seen.base === repo.base && store.refs.directory === store.fetchPath;
  const warnings = isOthersRef ? [] : [await warningOf(store.refs, clone, seen)];
  const { branch, isOnBranch, findings } = await look({ git, store, seen, topic, handle, repo, agent });
  if (sandbox || branch === visited) setUpstream(directory, branch);
  const notes = [...record.untold, ...findings.flatMap(({ note }) => note ?? [])];
  record.untold = [
    ...record.untold,
    ...findings.flatMap(({ note, hasMoved, isNews }) => ((hasMoved || isNews) && note) || []),
  ].slice(-5);
  if (record.untold.length > 0) save();

  const isReady = record.stage === 'ready';
  const base = (branch === visited && pullRequest?.base) || seen.base;
  // The agent may check out a fork's code, and would then run it with whatever set-up has brought. That code
  // can outlast its pull request.
  record.skipsSetUp = !isReady && !sandbox && (record.skipsSetUp || pullRequest?.isFromFork);
  if (!isReady || (record.contentsFailure ? agent === 'cold' : record.movedFrom)) {
    const failure = await fillIn(store.loud);
    const lack = failure && `The worktree of ${clone.name} lacks submodules or large files: ${asCode(failure)}`;
    // People are told once, and each new process of the agent.
    if (lack) (record.contentsFailure ? notes : warnings).push(lack);
    Object.assign(record, { contentsFailure: failure, movedFrom: failure && record.movedFrom });
  }
  const variables = { DOORSILL_TOPIC_ID: topic.id, DOORSILL_BRANCH: branch, DOORSILL_BASE_BRANCH: base };
  const site = {
    gitSettings: agentsGitSettings(pass, [route], sandbox !== undefined),
    confinement: sandbox && { sandbox, rooms: [room] },
  };
  if (!isReady && !record.skipsSetUp)
    await setUp(worktree, { clone, site, environment: { ...environment, ...variables }, onOutput, signal });
  if (!record.skipsSetUp) record.stage = 'ready';
  save();
  await utimes(directory, new Date(), new Date());
  const isOwnBranch = !pullRequest || (visited !== undefined && branch !== visited);
  if (isOwnBranch && repo.branch !== branch)
    await register(surroundings, { topicId: topic.id, repo: clone.name, branch }, signal);

  function onHeard(): void {
    if (record.untold.splice(0).length > 0) save();
  }
  return {
    repo: clone.name,
    branch,
    base,
    visit: pullRequest && !isOwnBranch ? { ...pullRequest, tip: seen.visitedTip } : undefined,
    directory,
    isOnBranch,
    notes,
    warning: paragraphs(...warnings) || undefined,
    onHeard,
  };
}

const asCode = (text: string): string => `\`${cut(text.replace(/[`\s]+/g, ' '), 300)}\``;

/** Brings `origin/BASE` up to date. Returns what people must know, if that or the fetch has failed. */
async function warningOf(
  inClone: Worktree,
  { name }: Clone,
  { failure, base, baseTip, trackedBaseTip }: Sighting,
): Promise<string | undefined> {
  if (failure)
    return `Doorsill could not fetch ${name}, so this work may rest on an old ${base}, and may miss what others have pushed: ${asCode(failure)}`;
  const locked = trackedBaseTip !== baseTip && (await inClone.track(base, baseTip));
  return locked
    ? `In the runner's clone of ${name}, origin/${base} is out of date. ${base} is now at ${baseTip.slice(0, 12)}: ${asCode(locked)}`
    : undefined;
}

async function register(
  { link, log }: RepoSurroundings,
  { topicId, repo, branch }: { topicId: string; repo: string; branch: string },
  wanted: AbortSignal,
): Promise<void> {
  try {
    await link.persist(wanted, (api, signal) => api.registerBranch(topicId, repo, branch, signal), 60);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    log.warn(
      { repo, branch, cause: error.message },
      'Doorsill refused the branch, so a pull request from it will not be linked by itself',
    );
  }
}
