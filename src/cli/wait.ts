import type { Waiting } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { shorten, utcMinute } from '../platform/text.js';
import { callServer } from './call-server.js';
import { printList } from './print.js';
import { type ListFlags, readList } from './read-list.js';
import { topicId } from './topic.js';

export async function list(flags: ListFlags): Promise<void> {
  const waits = await readList('/waits', {}, flags);
  printList(waits, flags, 'Nothing waits.', [
    ['AGENT', 'TOPIC', 'KIND', 'GOES ON', 'REASON', 'ID'],
    ...waits.map((wait) => [
      `@${wait.agent}`,
      wait.topic?.name ?? '(all)',
      wait.kind,
      goesOn(wait),
      shorten(wait.reason, 80),
      wait.id,
    ]),
  ]);
}

export async function tryNow(what: string): Promise<void> {
  const id = await waitIdOf(what);
  await callServer((client) => client.tryNow(id));
  console.log('It is being tried now.');
}

export async function cancel(id: string): Promise<void> {
  await callServer((client) => client.cancelReminder(id));
  console.log('Cancelled.');
}

function goesOn({ kind, until, nextTryAt }: Waiting): string {
  if (until) return utcMinute(until);
  if (nextTryAt) return `next try ${utcMinute(nextTryAt)}`;
  if (kind === 'blocked') return 'when its blockers are done';
  return kind === 'deferred' ? 'after a trial turn' : 'when an admin lets it';
}

async function waitIdOf(what: string): Promise<string> {
  const { waiting } = await callServer(async (client): Promise<{ waiting?: Pick<Waiting, 'id'> | null }> => {
    if (what.startsWith('@'))
      return (await client.listAgents()).find(({ handle }) => `@${handle}` === what.toLowerCase()) ?? {};
    const listed = (await client.list('/waits', {})).items.find(({ id }) => id === what);
    return listed ? { waiting: listed } : client.getTopic(await topicId(what));
  });
  if (!waiting) throw new OperatorError(`${what} is not waiting. \`doorsill wait list\` shows what is.`);
  return waiting.id;
}
