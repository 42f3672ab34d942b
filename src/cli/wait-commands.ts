import { type Command, Option } from 'commander';
import { withListFlags } from './list-flags.js';

export function addWaitCommands(program: Command): void {
  const wait = program.command('wait').description('see what work is waiting for, and cut a wait short');
  const waitCommands = (): Promise<typeof import('./wait.js')> => import('./wait.js');
  withListFlags(wait.command('list').description('list the waits and reminders'), 1000).action(async (flags) =>
    (await waitCommands()).list(flags),
  );
  wait
    .command('try-now <what>')
    .description("do now what a wait's timer would; give its ID, a topic or @agent")
    .action(async (what) => (await waitCommands()).tryNow(what));
  wait
    .command('cancel <id>')
    .description('cancel a reminder')
    .action(async (id) => (await waitCommands()).cancel(id));

  const job = program.command('job').description('give agents tasks on a schedule');
  const jobCommands = (): Promise<typeof import('./job.js')> => import('./job.js');
  job
    .command('add <name> <text>')
    .description('add a job; each run is a new topic')
    .requiredOption('--agent <handle>', 'who does it')
    .requiredOption('--cron <line>', 'minute, hour, day of month, month and day of week')
    .option('--time-zone <name>', 'an IANA name, such as Europe/Berlin', 'UTC')
    .option('--json', 'print JSON')
    .action(async (name, text, flags) => (await jobCommands()).add(name, text, flags));
  job
    .command('list')
    .description('list the jobs, each with its next and its last run')
    .option('--json', 'print JSON')
    .action(async (flags) => (await jobCommands()).list(flags));
  for (const [verb, description] of [
    ['pause', 'begin no more runs until it is resumed'],
    ['resume', 'resume a job, from its next time'],
    ['run', 'run a job now'],
    ['remove', 'remove a job; its topics stay'],
  ] as const) {
    job
      .command(`${verb} <name>`)
      .description(description)
      .action(async (name) => (await jobCommands())[verb](name));
  }

  program
    .command('usage')
    .description('total the tokens and cost that agents have reported')
    .addOption(
      new Option('--by <group>', 'what each row is').choices(['agent', 'topic', 'model', 'day']).default('agent'),
    )
    .option('--agent <handle>', "only this agent's turns")
    .option('--since <time>', 'a date in UTC, or a time in ISO 8601 (default: the start of this month)')
    .option('--until <time>', 'the same; it is not included')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./usage.js')).usage(flags));
}
