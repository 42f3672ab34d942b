import type { DoorsillClient } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { shorten } from '../platform/text.js';
import { callServer } from './call-server.js';
import { print, printList } from './print.js';
import { type ListFlags, readList } from './read-list.js';

export async function list(flags: ListFlags): Promise<void> {
  const items = await readList('/parked', {}, flags);
  printList(items, flags, 'Nothing is parked.', [
    ['ID', 'AGENT', 'TOPIC', 'ITEM', 'LAST ERROR'],
    ...items.map(({ id, agent, topic, excerpt, error }) => [
      id,
      `@${agent}`,
      topic.name,
      shorten(excerpt, 40),
      shorten(error ?? '', 80),
    ]),
  ]);
}

export async function release(ids: string[], { all, resume }: { all?: boolean; resume?: boolean }): Promise<void> {
  const parked = resume ? [] : (await callServer((client) => client.list('/parked', {}))).items;
  await forEach(ids, all, 'Released', (client, id) => client.releaseParked(id, { resume }));
  const held = parked.filter(({ id, held }) => held && (all || ids.includes(id)));
  for (const name of new Set(held.map(({ topic }) => topic.name)))
    print(null, {}, `${name} is stopped or at its cap, so nothing is offered there until a person writes.`);
}

export function discard(ids: string[], { all }: { all?: boolean }): Promise<void> {
  return forEach(ids, all, 'Discarded', (client, id) => client.discardParked(id));
}

async function forEach(
  ids: string[],
  all: boolean | undefined,
  done: string,
  act: (client: DoorsillClient, id: string) => Promise<void>,
): Promise<void> {
  if (Boolean(all) === ids.length > 0) throw new OperatorError('Give the IDs of parked items, or else --all.');
  await callServer(async (client) => {
    const chosen = all ? (await client.list('/parked', {})).items.map(({ id }) => id) : ids;
    if (chosen.length === 0) console.log('Nothing is parked.');
    for (const id of chosen) {
      await act(client, id);
      console.log(`${done} ${id}.`);
    }
  });
}
