import { linkHours } from '../accounts/sign-in.js';
import { callServer } from './call-server.js';
import { type OutputFlags, printList, printToken } from './print.js';

const linkNews = `This link signs them in to the web app, once, within ${linkHours} hours:`;

export async function add(handle: string, { admin, json }: OutputFlags & { admin?: boolean }): Promise<void> {
  const user = await callServer(async (client) => ({
    ...(await client.addUser({ handle, admin })),
    link: await client.makeSignInLink(handle),
  }));
  const news = `Added the ${user.admin ? 'admin' : 'member'} @${user.handle}. ${linkNews}\n\n  ${user.link}\n\n`;
  printToken(`${news}The CLI and the API take a token.`, user, json);
}

export async function link(handle: string): Promise<void> {
  const made = await callServer((client) => client.makeSignInLink(handle));
  console.error(linkNews);
  console.log(made);
}

export async function signOut(handle: string): Promise<void> {
  await callServer((client) => client.signOutUser(handle));
  console.log(`Signed ${handle} out of every browser.`);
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
