import { randomUUID } from 'node:crypto';
import { doorsillAccount } from '../accounts/account.js';
import type { Transaction } from '../platform/postgres/database.js';
import { attachOwnFiles, latestFiles } from './files/attachments.js';
import { type NewMessage, type Posted, postMessage } from './messages.js';
import type { ServedTopic } from './topics.js';

/** Tells the people who read a topic what Doorsill did there. It goes to no inbox. */
export async function postNotice(tx: Transaction, topic: ServedTopic, key: string, text: string): Promise<void> {
  await postAsDoorsill(tx, topic, { clientRequestId: key, text, onlyTo: [] });
}

/** Introduces a topic to the agent that takes it over, ahead of the pending items, which make sense only after it. */
export async function postHandOffNote(
  tx: Transaction,
  topic: ServedTopic,
  note: Pick<NewMessage, 'text' | 'originIds' | 'onlyTo'>,
): Promise<Posted> {
  const posted = await postAsDoorsill(tx, topic, {
    ...note,
    clientRequestId: `hand-off/${randomUUID()}`,
    sourceAt: new Date(0),
  });
  const fileIds = (await latestFiles(tx, topic.id, topic.agentId)).map(({ id }) => id);
  await attachOwnFiles(tx, { id: posted.id, topicId: topic.id }, doorsillAccount.id, fileIds);
  return posted;
}

export function postAsDoorsill(
  tx: Transaction,
  topic: ServedTopic,
  message: Omit<NewMessage, 'author'>,
): Promise<Posted> {
  return postMessage(tx, topic, { ...message, author: doorsillAccount });
}
