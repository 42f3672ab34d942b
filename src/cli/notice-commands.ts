import type { Command } from 'commander';

export function addNoticeCommands(program: Command): void {
  const notice = program.command('notice').description('tell Slack or a webhook when people are needed');
  const commands = (): Promise<typeof import('./notice.js')> => import('./notice.js');
  notice
    .command('add')
    .description("add a destination for notices; prints a webhook's signing secret")
    .argument('<kind>', 'slack or webhook')
    .argument('[url]', "leave it out to type or pipe it in, which keeps it out of your shell's history")
    .option('--name <name>', 'what to call it, since its URL is never shown')
    .option('--json', 'print JSON')
    .action(async (kind, url, flags) => (await commands()).add(kind, url, flags));
  notice
    .command('list')
    .description('list the destinations, each with how its latest attempt went')
    .option('--json', 'print JSON')
    .action(async (flags) => (await commands()).list(flags));
  notice
    .command('test <id>')
    .description('send a destination a test')
    .action(async (id) => (await commands()).test(id));
  notice
    .command('remove <id>')
    .description('remove a destination')
    .action(async (id) => (await commands()).remove(id));
}
