import { OperatorError } from '../platform/operator-error.js';
import { type RuleKind, ruleKinds } from '../domain/routing.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags, print, printList } from './print.js';

type Subject = Partial<Record<RuleKind, string>>;

export async function add(to: string, flags: Subject): Promise<void> {
  const rule = await callServer((client) => client.setRoute({ ...subjectOf(flags), to }));
  console.log(forTerminal(`New issues with the ${rule.kind} "${rule.name}" go to ${rule.to}.`));
}

export async function remove(flags: Subject): Promise<void> {
  const { kind, name } = subjectOf(flags);
  const rules = await callServer((client) => client.listRoutes());
  const [rule, ...namesakes] = rules.filter(
    (one) => one.kind === kind && (one.name.toLowerCase() === name.toLowerCase() || one.linearIds.includes(name)),
  );
  if (!rule) throw new OperatorError(`No rule is for that ${kind}. \`doorsill route list\` shows them.`);
  if (namesakes.length > 0) {
    const choices = [rule, ...namesakes].map(({ linearIds, to }) => `${linearIds[0]} (to ${to})`);
    throw new OperatorError(`Several rules are for a ${kind} of that name. Give one's UUID: ${choices.join(', ')}.`);
  }
  await callServer((client) => client.removeRoute(rule.id));
  console.log('Removed. Issues that it has placed stay where they are.');
}

export async function list(flags: OutputFlags): Promise<void> {
  const rules = await callServer((client) => client.listRoutes());
  printList(rules, flags, 'No rules, so the supervisor gets each new issue. Add one with `doorsill route add`.', [
    ['BY', 'NAME', 'TO'],
    ...rules.map(({ kind, name, to }) => [kind, name, to]),
  ]);
}

export async function why(issue: string, flags: OutputFlags): Promise<void> {
  const routing = await callServer((client) => client.explainRoute(issue));
  const { placed, agent, reason } = routing;
  print(routing, flags, `${issue} ${placed ? 'is with' : 'would go to'} ${agent}. ${reason}`);
}

function subjectOf(flags: Subject): { kind: RuleKind; name: string } {
  const [subject, ...others] = ruleKinds.flatMap((kind) =>
    flags[kind] === undefined ? [] : { kind, name: flags[kind] },
  );
  if (!subject || others.length > 0) throw new OperatorError('Give one of --label, --project and --team.');
  return subject;
}
