import { callServer } from './call-server.js';
import { type OutputFlags, printList, printToken } from './print.js';

export async function add(handle: string, { admin, json }: OutputFlags & { admin?: boolean }): Promise<void> {
  const user = await callServer((client) => client.addUser({ handle, admin }));
  printToken(`Added the ${user.admin ? 'admin' : 'member'} @${user.handle}.`, user, json);
}

export async function rotateToken(handle: string, { json }: OutputFlags): Promise<void> {
  const user = await callServer((client) => client.rotateUserToken(handle));
  printToken(`The old token of @${user.handle} no longer works.`, user, json);
}

export async function remove(handle: string): Promise<void> {
  await callServer((client) => client.removeUser(handle));
  console.log(`Removed ${handle}.`);
}

export async function list(flags: OutputFlags): Promise<void> {
  const users = await callServer((client) => client.listUsers());
  printList(users, flags, 'No users yet. Add one with `doorsill user add NAME`.', [
    ['USER', 'ROLE'],
    ...users.map(({ handle, admin }) => [handle, admin ? 'admin' : 'member']),
  ]);
}
