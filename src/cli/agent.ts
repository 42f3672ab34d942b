import type { Role, RosterEntry } from '../accounts/account.js';
import { OperatorError } from '../platform/operator-error.js';
import { callServer } from './call-server.js';
import { type OutputFlags, printList, printToken } from './print.js';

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
  await callServer((client) => client.removeAgent(handle));
  console.log(`Removed ${handle}. Any work that it had is now its parent's.`);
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

export async function list(flags: OutputFlags): Promise<void> {
  const roster = await callServer((client) => client.listAgents());
  printList(roster, flags, 'No agents yet. Add the supervisor with `doorsill agent add NAME`.', [
    ['AGENT', 'ROLE', 'PENDING', 'LEASED', 'PARKED', 'LIMITS'],
    ...treeRows(roster, null, ''),
  ]);
}

function treeRows(roster: RosterEntry[], parent: string | null, indent: string): string[][] {
  return roster
    .filter((agent) => agent.parent === parent)
    .flatMap(({ handle, role, inbox, limits }) => [
      [
        indent + handle,
        parent === null ? 'supervisor' : role,
        ...[inbox.pending, inbox.leased, inbox.parked].map(String),
        limits?.join(' ') ?? '',
      ],
      ...treeRows(roster, handle, `${indent}  `),
    ]);
}
