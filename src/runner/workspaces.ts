import { mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Turn } from '../client/agent-calls.js';
import { isPattern, isSameRepo } from '../platform/shared/repositories.js';
import type { WorkRepo } from '../client/index.js';
import { TurnDeferred } from './deferral.js';
import { folders, type Workspace } from './driver.js';
import { type Clone, Clones } from './git/clones.js';
import { agentsGitSettings } from './git/settings.js';
import type { RunnerOptions } from './options.js';
import { readProfile } from './profiles.js';
import { type PreparedRepo, prepareRepo, type Preparing, type RepoSurroundings, roomOf } from './repo-workspace.js';
import { cut, paragraphs } from './text.js';

export interface Prepared {
  workspace: Workspace;
  /** What the agent is told ahead of the turn's prompt. */
  about: string;
  /** What people are told after its reply. */
  warnings: string[];
  onHeard(this: void): void;
}

/** Has all that a turn needs ready, by what is so now. With repositories, a topic gets a worktree of each of its own. */
export async function prepareWorkspace(
  options: RunnerOptions,
  surroundings: RepoSurroundings,
  preparing: Preparing,
): Promise<Prepared> {
  const { clones, routes, state, link, sandbox } = surroundings;
  const { turn, log, signal } = preparing;
  const profile = await readProfile(options, turn.work?.profile);
  const folder = join(state.topics, turn.topic.id);
  const routed = await Promise.all(
    reposOf(turn, clones).map(async ([clone, repo]) => ({ clone, repo, route: await routes.of(clone, signal) })),
  );
  const needsToken = sandbox !== undefined || routed.some(({ route }) => route.hostUrl);
  // Asked for at each turn, since a hand-off there and back ends the last one.
  const pass = needsToken
    ? {
        url: link.url,
        token:
          turn.topicToken ?? (await link.persist(signal, (api, attempt) => api.topicToken(turn.topic.id, attempt))),
      }
    : undefined;

  const repos: PreparedRepo[] = [];
  // All end before any failure is thrown, so that no git outlives its turn.
  const wanted = routed.map((one) => prepareRepo(surroundings, { ...one, pass }, preparing));
  for (const outcome of await Promise.allSettled(wanted)) {
    if (outcome.status === 'rejected') throw outcome.reason;
    repos.push(outcome.value);
  }

  const hasOwnPlace = clones.served.length > 0 || options.sandbox?.sharesDirectory === false;
  const directory = repos[0]?.directory ?? (hasOwnPlace ? join(folder, folders.scratch) : options.directory);
  mkdirSync(join(folder, folders.output), { recursive: true });
  if (hasOwnPlace) mkdirSync(directory, { recursive: true });
  utimesSync(folder, new Date(), new Date());

  const warnings = repos.flatMap(({ warning }) => warning ?? []);
  const notes = [
    ...warnings,
    ...repos.flatMap(({ repo, notes }) => notes.map((note) => (repos.length > 1 ? `In ${repo}: ${note}` : note))),
  ];
  log.write('output', notes.map((note) => `${note}\n`).join(''));
  log.endPassages();
  const rooms = repos.length > 0 ? repos.map((repo) => roomOf(state, turn.topic.id, repo)) : [{ folder, directory }];
  const workspace = {
    directory,
    folder,
    profile,
    token: (sandbox && pass?.token) ?? link.token,
    site: {
      gitSettings: agentsGitSettings(
        pass,
        routed.map(({ route }) => route),
        sandbox !== undefined,
      ),
      confinement: sandbox && { sandbox, rooms },
    },
    repos: repos.map(({ repo, branch, base, directory }) => ({ repo, branch, base, directory })),
  };
  return {
    workspace,
    warnings,
    onHeard: () => repos.forEach((repo) => repo.onHeard()),
    about: paragraphs(
      aboutRepos(repos, sandbox ? '' : ' -u'),
      aboutOthers(workspace, clones.served),
      sandbox && aboutSandbox,
      ...notes,
    ),
  };
}

function reposOf({ work }: Turn, clones: Clones): [Clone, WorkRepo][] {
  const { served } = clones;
  if (served.length === 0) return [];
  // A server of an earlier release names none.
  const repos =
    work?.repos ??
    served
      .filter((name) => !isPattern(name))
      .slice(0, 1)
      .map((name) => ({ name }));
  return repos.map((repo) => {
    const clone = clones.find(repo.name);
    if (clone) return [clone, repo];
    const reason = `This topic needs ${repo.name}, which the runner does not serve. Add it to doorsill.yaml, or give the topic other repositories.`;
    throw new TurnDeferred({ reason, scope: 'topic' });
  });
}

const aboutSandbox =
  "You are in a sandbox. Only this topic's directories, your home and $TMPDIR keep what you write, git's settings and hooks " +
  'cannot be changed, and most hosts are refused. If that stops the work, say what you need, and do not look for a way round.';

function aboutRepos([first, ...others]: PreparedRepo[], pushOptions: string): string | undefined {
  if (!first) return undefined;
  const onBranch = ({ isOnBranch, branch, base }: PreparedRepo): string =>
    `${isOnBranch ? 'on' : 'which should be on'} the branch ${branch}, whose base is ${base}`;
  const more = others.map((other) =>
    `- ${other.repo} in ${other.directory}, ${onBranch(other)}. ${aboutVisit(other) ?? ''}`.trimEnd(),
  );
  return [
    `Your working directory is this topic's own git worktree of ${first.repo}, ${onBranch(first)}. ` +
      (aboutVisit(first) ??
        `To propose a change, commit it there, run \`git push${pushOptions} origin ${first.branch}\`, ` +
          "and open a pull request with Doorsill's create_pull_request tool. Its checks and reviews then come to you here. " +
          'A person merges it.'),
    ...(more.length === 0
      ? []
      : [
          'The topic also has these worktrees. Each that you change gets a pull request of its own, so give the tool its repo.',
          ...more,
        ]),
  ].join('\n');
}

function aboutVisit({ visit, branch }: PreparedRepo): string | undefined {
  if (!visit) return undefined;
  if (visit.branch)
    return (
      `That branch is a person's, in pull request #${visit.number}. If a change is wanted, add commits and run \`git push origin ${branch}\`. ` +
      "Never amend, rebase or force their commits, and open no other pull request. After a push, Doorsill's subscribe tool brings you its checks."
    );
  const how = visit.tip
    ? `Its head is the commit ${visit.tip}, which you can read with git diff and git show. Do not check it out or run it.`
    : 'Its head could not be fetched.';
  return `You may read pull request #${visit.number}${visit.isFromFork ? ', which is from a fork,' : ''} and answer, but push nothing. ${how}`;
}

function aboutOthers({ repos }: Workspace, served: string[]): string | undefined {
  const others = served.filter((name) => !repos.some(({ repo }) => isSameRepo(repo, name)));
  if (others.length === 0) return undefined;
  return `If the work needs ${repos.length > 0 ? 'another' : 'a'} repository, Doorsill's add_repository tool gives you a worktree of any of: ${cut(others.join(', '), 2000)}.`;
}

export function aboutOutput({ folder }: Workspace): string {
  return `To show people a file, such as a screenshot, save it in ${join(folder, folders.output)} and link to its path in your reply, in Markdown.`;
}

/** Where the agent may work. It starts in the first. */
export function directoriesOf({ directory, repos, folder }: Workspace): string[] {
  return [directory, ...repos.slice(1).map((repo) => repo.directory), folder];
}

/** Whether an agent that was started for one can go on in the other. */
export function isSameSetting(one: Workspace, other: Workspace): boolean {
  const setting = (workspace: Workspace): unknown[] => [
    directoriesOf(workspace),
    workspace.profile,
    workspace.token,
    workspace.site.gitSettings,
  ];
  return isDeepStrictEqual(setting(one), setting(other));
}
