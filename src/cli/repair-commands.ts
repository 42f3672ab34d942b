import type { Command } from 'commander';

export function addRepairCommands(program: Command): void {
  program
    .command('doctor')
    .description('check every part, and name the fix for each failure; exits 1 on any')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./doctor.js')).doctor(flags));
  program
    .command('reconcile')
    .description('have a running server bring, now, whatever webhooks have missed')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./reconcile.js')).reconcile(flags));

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
