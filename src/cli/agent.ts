import { setTimeout } from 'node:timers/promises';
import type { Role } from '../accounts/account.js';
import type { RosterEntry } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { ruleSubject } from '../platform/shared/rule-words.js';
import { dollars } from '../platform/text.js';
import { blindBudgetWarning } from '../turns/budget.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, printList, printToken } from './print.js';

export async function add(
  handle: string,
  { role, parent, json }: OutputFlags & { role?: Role; parent?: string },
): Promise<void> {
  const agent = await callServer((client) => client.addAgent({ handle, role, parent }));
  printToken(`Added the ${agent.role} @${agent.handle}.`, agent, json);
}

export async function rotateToken(handle: string, { json }: OutputFlags): Promise<void> {
  const agent = await callServer((client) => client.rotateToken(handle));
  printToken(`The old token of @${agent.handle} no longer works.`, agent, json);
}

export async function remove(handle: string): Promise<void> {
  const [before, after] = await callServer(async (client) => {
    const rules = await client.listRoutes();
    await client.removeAgent(handle);
    return [rules, await client.listRoutes()];
  });
  const moved = before.flatMap((rule) => {
    const to = after.find(({ id }) => id === rule.id)?.to;
    if (to === rule.to) return [];
    return `The rule for ${ruleSubject(rule)} ${to === undefined ? 'is removed' : `now names ${to || 'no Manager'}`}.`;
  });
  print(null, {}, [`Removed ${handle}. Any work that it had is now its parent's.`, ...moved].join('\n'));
}

export async function limit(
  handle: string,
  { repo = [], team = [], none }: { repo?: string[]; team?: string[]; none?: boolean },
): Promise<void> {
  if (Boolean(none) === repo.length + team.length > 0) {
    throw new OperatorError('Name what it may use with --repo and --team, or lift its limits with --none.');
  }
  await callServer((client) => client.limitAgent(handle, none ? null : { repos: repo, teams: team }));
  console.log(none ? `${handle} has no limits.` : `${handle} can now use only ${[...repo, ...team].join(', ')}.`);
}

export async function pause(handle: string, { reason, wait }: { reason?: string; wait?: boolean }): Promise<void> {
  await callServer((client) => client.pauseAgent(handle, reason));
  let { openTurns } = await named(handle);
  console.log(`Paused ${handle}. Turns still open: ${openTurns}.`);
  if (!wait || openTurns === 0) return;
  while (openTurns > 0) {
    await setTimeout(1000);
    ({ openTurns } = await named(handle));
  }
  console.log('They have ended.');
}

export async function resume(handle: string): Promise<void> {
  await callServer((client) => client.resumeAgent(handle));
  const { waiting } = await named(handle);
  print(null, {}, `Resumed ${handle}.${waiting ? ` Its work still waits: ${waiting.reason}` : ''}`);
}

type Amount = number | 'none' | undefined;

export async function budget(
  handle: string,
  { perTopic, perMonth, json }: OutputFlags & { perTopic?: Amount; perMonth?: Amount },
): Promise<void> {
  const asLimit = (given: Amount): number | null | undefined => (given === 'none' ? null : given);
  if (perTopic !== undefined || perMonth !== undefined)
    await callServer((client) =>
      client.setBudget(handle, { perTopicUsd: asLimit(perTopic), perMonthUsd: asLimit(perMonth) }),
    );
  const agent = await named(handle);
  const { budget, usage, reportsCost } = agent;
  const shown = (limit: number | null): string => (limit === null ? 'no limit' : dollars(limit));
  const lines = [
    `Each topic: ${shown(budget.perTopicUsd)}`,
    `Each month: ${shown(budget.perMonthUsd)}`,
    `This month: ${usage.costUsd === null ? 'unknown' : dollars(usage.costUsd)}`,
    blindBudgetWarning(agent.handle, agent),
  ];
  print({ ...budget, usage, reportsCost }, { json }, lines.filter(Boolean).join('\n'));
}

async function named(handle: string): Promise<RosterEntry> {
  const roster = await callServer((client) => client.listAgents());
  const agent = roster.find((one) => one.handle === handle.toLowerCase().replace(/^@/, ''));
  if (!agent) throw new OperatorError(`There is no agent named ${handle}.`);
  return agent;
}

export async function list(flags: OutputFlags): Promise<void> {
  const roster = await callServer((client) => client.listAgents());
  printList(roster, flags, 'No agents yet. Add the supervisor with `doorsill agent add NAME`.', [
    [
      'AGENT',
      'ROLE',
      'PENDING',
      'LEASED',
      'PARKED',
      'LIMITS',
      ...(roster.some(({ waiting }) => waiting) ? ['WAITS'] : []),
    ],
    ...treeRows(roster, null, ''),
  ]);
}

function treeRows(roster: RosterEntry[], parent: string | null, indent: string): string[][] {
  return roster
    .filter((agent) => agent.parent === parent)
    .flatMap(({ handle, role, inbox, limits, waiting }) => [
      [
        indent + handle,
        parent === null ? 'supervisor' : role,
        ...[inbox.pending, inbox.leased, inbox.parked].map(String),
        limits?.join(' ') ?? '',
        waiting?.reason ?? '',
      ],
      ...treeRows(roster, handle, `${indent}  `),
    ]);
}
