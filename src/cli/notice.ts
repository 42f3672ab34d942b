import { text } from 'node:stream/consumers';
import { isCancel, password } from '@clack/prompts';
import type { Destination } from '../operations/notices/destination.js';
import { OperatorError } from '../platform/operator-error.js';
import { utcMinute } from '../platform/text.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, printList } from './print.js';

/** A signing secret alone goes to standard output, as a token does. */
export async function add(
  kind: Destination['kind'],
  given: string | undefined,
  { name, json }: OutputFlags & { name?: string },
): Promise<void> {
  const url = given ?? (await readUrl());
  const added = await callServer((client) => client.addNoticeDestination({ kind, url, name }));
  const news = `Added. Try it with \`doorsill notice test ${added.id}\`.`;
  if (added.secret && !json) console.error(`${news} Keep this signing secret: it is not shown again.`);
  print(added, { json }, added.secret ?? news);
}

export async function list(flags: OutputFlags): Promise<void> {
  const destinations = await callServer((client) => client.listNoticeDestinations());
  printList(destinations, flags, 'No destinations. Add one with `doorsill notice add`.', [
    ['ID', 'KIND', 'NAME', 'LAST SENT', 'FAILING'],
    ...destinations.map(({ id, kind, name, lastSentAt, failure }) => [
      id,
      kind,
      name,
      lastSentAt ? utcMinute(lastSentAt) : 'never',
      failure ? `Since ${utcMinute(failure.since)}. ${failure.reason}` : 'no',
    ]),
  ]);
}

export async function test(id: string): Promise<void> {
  const { failure } = await callServer((client) => client.testNoticeDestination(id));
  if (failure) throw new OperatorError(`The test did not arrive. ${failure}`);
  console.log('The test was delivered.');
}

export async function remove(id: string): Promise<void> {
  await callServer((client) => client.removeNoticeDestination(id));
  console.log('Removed. It gets no more notices.');
}

async function readUrl(): Promise<string> {
  if (!process.stdin.isTTY) return (await text(process.stdin)).trim();
  const typed = await password({ message: 'Its URL', output: process.stderr });
  if (isCancel(typed)) throw new OperatorError('Nothing was added.');
  return typed;
}
