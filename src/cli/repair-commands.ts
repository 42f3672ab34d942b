import { type Command, Option } from 'commander';
import { withListFlags } from './list-flags.js';
import { wholeNumber } from './whole-number.js';

export function addRepairCommands(program: Command): void {
  program
    .command('doctor')
    .description('check every part, and name the fix for each failure; exits 1 on any')
    .option('--config <path>', "the runner's file to check (default: doorsill.yaml, if it is here)")
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./doctor.js')).doctor(flags));
  program
    .command('reconcile')
    .description('have a running server bring, now, whatever webhooks have missed')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./reconcile.js')).reconcile(flags));
  addDeliveries(program.command('deliveries').description('follow webhooks to their acknowledgement, and retry them'));
  addParked(program.command('parked').description('deal with inbox items that have used up their attempts'));

  const alerts = program.command('alerts').description('see what needs an operator, such as access lost in Linear');
  alerts
    .command('list', { isDefault: true })
    .description('list the alerts, each with its remedy')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./alerts.js')).list(flags));
  alerts
    .command('dismiss <id>')
    .description('dismiss an alert')
    .action(async (id) => (await import('./alerts.js')).dismiss(id));
}

function addDeliveries(deliveries: Command): void {
  const outcomes = ['running', 'stuck', 'delivered', 'no_effect', 'failed'];
  const list = deliveries
    .command('list [about]')
    .description('list deliveries, newest first; of all, or of an issue, pull request or repository')
    .addOption(new Option('--outcome <outcome>', 'only those that stand so').choices(outcomes))
    .addOption(new Option('--provider <name>', 'only those from here').choices(['linear', 'github']));
  withListFlags(list, 25).action(async (about, flags) => (await import('./deliveries.js')).list(about, flags));
  deliveries
    .command('show <issue-or-id>')
    .description('tell what happened to an issue, a pull request or one delivery, step by step')
    .option('--limit <count>', 'at most so many deliveries', wholeNumber(1, 9999), 10)
    .option('--json', 'print JSON')
    .action(async (subject, flags) => (await import('./deliveries.js')).show(subject, flags));
  deliveries
    .command('retry [ids...]')
    .description('run failed deliveries again, or end the back-off of stuck ones')
    .option('--failed', 'all that have failed, and all status updates that were refused')
    .action(async (ids, flags) => (await import('./deliveries.js')).retry(ids, flags));
}

function addParked(parked: Command): void {
  withListFlags(
    parked.command('list', { isDefault: true }).description('list them, oldest first, each with its last error'),
    1000,
  ).action(async (flags) => (await import('./parked.js')).list(flags));
  parked
    .command('release [ids...]')
    .description('offer them to their agents again')
    .option('--resume', 'also resume their topics, if those are stopped or at their caps')
    .option('--all', 'all that are parked')
    .action(async (ids, flags) => (await import('./parked.js')).release(ids, flags));
  parked
    .command('discard [ids...]')
    .description('give them up for good')
    .option('--all', 'all that are parked')
    .action(async (ids, flags) => (await import('./parked.js')).discard(ids, flags));
}
