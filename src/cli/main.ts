#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { OperatorError } from '../domain/operator-error.js';
import { packageFile } from '../package-file.js';
import { addAccountCommands } from './account-commands.js';
import { addConversationCommands } from './conversation-commands.js';
import { addOperatorCommands } from './operator-commands.js';
import { runCommand } from './run-flags.js';

// Each command loads its own code, so that help and the small commands start at once.
const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as Record<
  string,
  string
>;
const program = new Command('doorsill')
  .description(description ?? '')
  .version(version ?? '')
  .showHelpAfterError();
const publicUrl = new Option('--public-url <url>', 'base of links and webhooks (overrides DOORSILL_PUBLIC_URL)');

program
  .command('start')
  .description('run everything in one process, with a local Postgres and Temporal unless others are configured')
  .addOption(publicUrl)
  .action(async (flags) => (await import('./start.js')).start(flags));
program
  .command('serve')
  .description('run the webhook doors and the API alone')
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

program.addCommand(runCommand().copyInheritedSettings(program));
addAccountCommands(program);
addConversationCommands(program);
addOperatorCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof OperatorError ? error.message : error);
  process.exitCode = 1;
}
