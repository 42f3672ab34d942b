import { Command, InvalidArgumentError, Option } from 'commander';
import { durationHelp, secondsIn } from '../platform/shared/duration.js';
import { defaults, shortNames, type ToolKind, toolKinds } from '../runner/options.js';
import { another } from './another.js';
import { wholeNumber } from './whole-number.js';

/** Each that is left out is taken from `doorsill.yaml`. */
export interface RunFlags {
  config?: string;
  acp?: string;
  exec?: string;
  cwd?: string;
  repo?: string[];
  githubRepo?: string[];
  setup?: string;
  model?: string;
  allow?: ToolKind[];
  sandbox?: boolean;
  authMethod?: string;
  history?: boolean;
  concurrency?: number;
  timeLimit?: number;
  keepWarm?: number;
  stateDir?: string;
}

export function runCommand(): Command {
  const names = shortNames.join(', ');
  const options = [
    new Option('--config <path>', 'the file of settings, over which flags win (default: doorsill.yaml, if it is here)'),
    new Option('--acp <command>', `an Agent Client Protocol agent: a shell command, or one of ${names}`),
    new Option('--exec <command>', 'a shell command, run once a turn: prompt on stdin, reply on stdout').conflicts(
      'acp',
    ),
    new Option('--cwd <path>', 'where the agent works, without --repo (default: here)').conflicts('repo'),
    new Option(
      '--repo <path>',
      'a git clone, of which a topic gets a worktree and a branch; repeat it for more',
    ).argParser(another),
    new Option(
      '--github-repo <owner/name>',
      'its name on GitHub, once for each --repo (default: read from origin)',
    ).argParser(repoName),
    new Option('--setup <command>', 'a shell command to run in each new worktree, such as "npm ci"'),
    new Option('--model <name>', 'one that the agent offers, for topics whose profile names none'),
    new Option('--allow <kinds>', `ACP tool calls that need no person: all, or some of ${toolKinds.join(', ')}`)
      .argParser(kinds)
      .conflicts('exec'),
    new Option('--sandbox', "confine the agent to its topic's files, its own branches, Doorsill and its model"),
    new Option('--auth-method <id>', 'the ACP login method to use if the agent asks for one').conflicts('exec'),
    new Option('--no-history', "give --exec only the turn, without the topic's earlier messages").conflicts('acp'),
    new Option('--concurrency <count>', 'topics to work on at once')
      .argParser(wholeNumber(1, 999))
      .default(defaults.concurrency),
    new Option('--time-limit <duration>', 'for one turn, not counting waits for a person')
      .argParser(duration)
      .default(defaults.timeLimitSeconds, `${defaults.timeLimitSeconds / 60}m`),
    new Option('--keep-warm <duration>', "how long a topic's idle agent is kept running")
      .argParser(duration)
      .default(defaults.keepWarmSeconds, `${defaults.keepWarmSeconds / 60}m`),
    new Option('--state-dir <path>', 'for session IDs and worktrees (default: runner/ in the data directory)'),
  ];
  return options
    .reduce((command, option) => command.addOption(option), new Command('run'))
    .description("attach an agent, given DOORSILL_URL and the agent's DOORSILL_TOKEN")
    .action(async (flags: RunFlags, command: Command) => {
      const given = Object.entries(flags).filter(([name]) => command.getOptionValueSource(name) !== 'default');
      await (await import('./run.js')).run(Object.fromEntries(given));
    });
}

function repoName(text: string, earlier?: string[]): string[] {
  if (/^\w[\w.-]*\/[\w.-]*[\w-]$/.test(text)) return another(text, earlier);
  throw new InvalidArgumentError('Give the owner and the name, such as acme/shop.');
}

function kinds(text: string, earlier: ToolKind[] = []): ToolKind[] {
  const named = text.split(',').flatMap((word) => {
    const matching = toolKinds.filter((kind) => [kind, 'all'].includes(word.trim()));
    if (matching.length === 0) throw new InvalidArgumentError(`Give all, or some of ${toolKinds.join(',')}.`);
    return matching;
  });
  return [...earlier, ...named];
}

function duration(text: string): number {
  const seconds = secondsIn(text);
  if (seconds) return seconds;
  throw new InvalidArgumentError(durationHelp);
}
