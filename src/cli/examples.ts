import type { Command } from 'commander';

/** By command. Tests see that each has some, and that each is one that the command takes. */
export const examples: Record<string, string[]> = {
  '': ['demo', 'setup', 'start', 'run --acp gemini --repo ~/src/shop'],
  setup: ['setup', 'setup --public-url https://doorsill.example.com --github-org acme --agent lead'],
  start: ['start', 'start --public-url https://doorsill.example.com'],
  serve: ['serve'],
  worker: ['worker'],
  migrate: ['migrate'],
  demo: ['demo', 'demo --once'],
  run: ['run --acp gemini --repo ~/src/shop --allow read,search,edit', 'run --exec ./my-agent'],
  'agent add': ['agent add lead', 'agent add tester --role peer --parent lead'],
  'agent list': ['agent list'],
  'agent remove': ['agent remove tester'],
  'agent rotate-token': ['agent rotate-token lead'],
  'agent limit': ['agent limit tester --repo acme/shop --team ENG', 'agent limit tester --none'],
  'user add': ['user add ada --admin'],
  'user link': ['user link ada'],
  'user sign-out': ['user sign-out ada'],
  'user list': ['user list'],
  'user remove': ['user remove ada'],
  'user rotate-token': ['user rotate-token ada'],
  'topic list': ['topic list'],
  'topic show': ['topic show ENG-123'],
  'topic start': ['topic start lead upgrades "Move us to Node 22."'],
  'topic post': ['topic post ENG-123 "Keep the old endpoint too."'],
  'topic stop': ['topic stop ENG-123'],
  'ask list': ['ask list'],
  'ask answer': ['ask answer ASK_ID allow'],
  'route add': ['route add payments --label billing', 'route add web --team WEB'],
  'route remove': ['route remove --label billing'],
  'route list': ['route list'],
  'route why': ['route why ENG-123'],
  doctor: ['doctor'],
  reconcile: ['reconcile'],
  'deliveries list': ['deliveries list --outcome failed', 'deliveries list acme/shop#7'],
  'deliveries show': ['deliveries show ENG-123', 'deliveries show https://github.com/acme/shop/pull/7'],
  'deliveries retry': ['deliveries retry DELIVERY_ID', 'deliveries retry --failed'],
  'parked list': ['parked list'],
  'parked release': ['parked release ITEM_ID', 'parked release --all'],
  'parked discard': ['parked discard ITEM_ID'],
  'alerts list': ['alerts list'],
  'alerts dismiss': ['alerts dismiss linear-webhooks-missed'],
};

/** A group of commands shows the first example of each. */
export function addExamples(command: Command, path = ''): string[] {
  const firsts = command.commands.flatMap((child) => addExamples(child, `${path} ${child.name()}`.trim()).slice(0, 1));
  const shown = examples[path] ?? firsts;
  command.addHelpText('after', `\nExamples:\n${shown.map((example) => `  doorsill ${example}`).join('\n')}`);
  return shown;
}
