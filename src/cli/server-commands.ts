import { type Command, Option } from 'commander';

export function addServerCommands(program: Command): void {
  const publicUrl = new Option('--public-url <url>', 'base of links and webhooks (overrides DOORSILL_PUBLIC_URL)');

  program
    .command('start')
    .description('run everything in one process, with a local Postgres and Temporal unless others are configured')
    .addOption(publicUrl)
    .action(async (flags) => (await import('./start.js')).start(flags));
  program
    .command('serve')
    .description('run the webhook endpoints and the API alone')
    .addOption(publicUrl)
    .action(async (flags) => (await import('./serve.js')).serve(flags));
  program
    .command('worker')
    .description('run workflows and activities alone')
    .addOption(publicUrl)
    .action(async (flags) => (await import('./worker.js')).worker(flags));
  program
    .command('migrate')
    .description('bring the database at DATABASE_URL up to date')
    .action(async () => (await import('./migrate.js')).migrate());
  program
    .command('demo')
    .description('play a story against stand-ins, with scripted agents; needs no account or setting')
    .option('--once', 'exit when the story ends, with 0 only if each step was seen')
    .action(async (flags) => (await import('./demo.js')).demo(flags));
}
