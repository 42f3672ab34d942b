import type { Role, RosterEntry } from '../domain/accounts.js';
import { callServer } from './call-server.js';

interface OutputFlags {
  json?: boolean;
}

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

export async function list({ json }: OutputFlags): Promise<void> {
  const roster = await callServer((client) => client.listAgents());
  if (json) return console.log(JSON.stringify(roster, null, 2));
  if (roster.length === 0) return console.log('No agents yet. Add the supervisor with `doorsill agent add NAME`.');

  const rows = [['AGENT', 'ROLE', 'PENDING', 'LEASED', 'PARKED'], ...treeRows(roster, null, '')];
  const width = Math.max(...rows.map(([name = '']) => name.length));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(column === 0 ? width : 10))
        .join('  ')
        .trimEnd(),
    );
}

function treeRows(roster: RosterEntry[], parent: string | null, indent: string): string[][] {
  return roster
    .filter((agent) => agent.parent === parent)
    .flatMap(({ handle, role, inbox }) => [
      [
        indent + handle,
        parent === null ? 'supervisor' : role,
        ...[inbox.pending, inbox.leased, inbox.parked].map(String),
      ],
      ...treeRows(roster, handle, `${indent}  `),
    ]);
}

/** The token alone goes to standard output, so that `TOKEN=$(doorsill agent add NAME)` works. */
function printToken(news: string, agent: { token: string }, json: boolean | undefined): void {
  if (json) return console.log(JSON.stringify(agent, null, 2));
  console.error(`${news} Keep this token: it is not shown again.`);
  console.log(agent.token);
}
