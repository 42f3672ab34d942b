import { OperatorError } from '../platform/operator-error.js';
import { describeRule, ruleEffects, ruleSubject } from '../platform/shared/rule-words.js';
import { explainWork } from '../platform/shared/work-words.js';
import { type RuleKind, ruleKinds } from '../providers/tracker.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags, print, printList } from './print.js';

type Subject = Partial<Record<RuleKind, string>>;

export async function add(
  to: string | undefined,
  flags: Subject & { repo?: string[]; profile?: string },
): Promise<void> {
  const { repo: repos, profile } = flags;
  if (!to && !repos && !profile) throw new OperatorError('Give a Manager, --repo or --profile.');
  const rule = await callServer((client) => client.setRoute({ ...subjectOf(flags), to, repos, profile }));
  const lines = [
    `New issues ${rule.kind === 'repository' ? 'in' : 'with'} ${ruleSubject(rule)} ${ruleEffects(rule)}.`,
    ...(rule.replaced ?? []).map((old) => `This replaces ${describeRule(old)}.`),
  ];
  console.log(forTerminal(lines.join('\n')));
}

export async function remove(flags: Subject): Promise<void> {
  const { kind, name } = subjectOf(flags);
  const rules = await callServer((client) => client.listRoutes());
  const [rule, ...namesakes] = rules.filter(
    (one) => one.kind === kind && (one.name.toLowerCase() === name.toLowerCase() || one.linearIds.includes(name)),
  );
  if (!rule) throw new OperatorError(`No rule is for that ${kind}. \`doorsill route list\` shows them.`);
  if (namesakes.length > 0) {
    const choices = [rule, ...namesakes].map(({ linearIds, to }) => `${linearIds[0]}${to ? ` (to ${to})` : ''}`);
    throw new OperatorError(`Several rules are for a ${kind} of that name. Give one's UUID: ${choices.join(', ')}.`);
  }
  await callServer((client) => client.removeRoute(rule.id));
  console.log('Removed. Issues that it has placed stay where they are.');
}

export async function list(flags: OutputFlags): Promise<void> {
  const rules = await callServer((client) => client.listRoutes());
  printList(rules, flags, 'No rules, so the supervisor gets each new issue. Add one with `doorsill route add`.', [
    ['BY', 'NAME', 'TO', 'REPOSITORIES', 'PROFILE'],
    ...rules.map(({ kind, name, to, repos = ['-'], profile = '-' }) => [
      kind,
      name,
      to || '-',
      repos.join(','),
      profile,
    ]),
  ]);
}

export async function why(issue: string, flags: OutputFlags): Promise<void> {
  const routing = await callServer((client) => client.explainRoute(issue));
  const { placed, agent, reason } = routing;
  print(routing, flags, `${issue} ${placed ? 'is with' : 'would go to'} ${agent}. ${reason}\n${explainWork(routing)}`);
}

function subjectOf(flags: Subject): { kind: RuleKind; name: string } {
  const [subject, ...others] = ruleKinds.flatMap((kind) =>
    flags[kind] === undefined ? [] : { kind, name: flags[kind] },
  );
  if (!subject || others.length > 0)
    throw new OperatorError('Give one of --label, --project, --team and --repository.');
  return subject;
}
