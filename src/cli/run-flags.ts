import { Command, InvalidArgumentError, Option } from 'commander';
import { defaults, type ToolKind, toolKinds, wellKnownAgents } from '../runner/options.js';
import { wholeNumber } from './whole-number.js';

export interface RunFlags {
  acp?: string;
  exec?: string;
  cwd?: string;
  repo?: string;
  githubRepo?: string;
  allow?: ToolKind[];
  authMethod?: string;
  history: boolean;
  concurrency: number;
  timeLimit: number;
  keepWarm: number;
  stateDir?: string;
}

const unitSeconds: Record<string, number> = { s: 1, m: 60, h: 3600 };

export function runCommand(): Command {
  const names = [...wellKnownAgents.keys()].join(', ');
  const options = [
    new Option('--acp <command>', `an Agent Client Protocol agent: a shell command, or one of ${names}`),
    new Option('--exec <command>', 'a shell command, run once a turn: prompt on stdin, reply on stdout').conflicts(
      'acp',
    ),
    new Option('--cwd <path>', 'where the agent works, without --repo (default: here)').conflicts('repo'),
    new Option('--repo <path>', 'a git clone; each topic gets a worktree and a branch of it'),
    new Option('--github-repo <owner/name>', 'its name on GitHub (default: read from origin)').argParser(repoName),
    new Option('--allow <kinds>', `ACP tool calls that need no person: all, or some of ${toolKinds.join(', ')}`)
      .argParser(kinds)
      .conflicts('exec'),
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
    .action(async (flags: RunFlags) => (await import('./run.js')).run(flags));
}

function repoName(text: string): string {
  if (/^\w[\w.-]*\/[\w.-]*[\w-]$/.test(text)) return text;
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
  const [, amount, unit = ''] = /^(\d+)([smh])$/.exec(text) ?? [];
  const seconds = Number(amount) * (unitSeconds[unit] ?? NaN);
  if (seconds >= 1 && seconds <= 168 * 3600) return seconds;
  throw new InvalidArgumentError('Give a time from 1s to 168h, such as 90s, 30m or 2h.');
}
