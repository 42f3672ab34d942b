import { randomUUID } from 'node:crypto';
import { systemAccounts } from '../accounts/account.js';
import { addMember } from '../accounts/channels.js';
import type { Transaction } from '../platform/postgres/database.js';
import { type NewMessage, postMessage } from '../store/messages.js';
import type { ServedTopic } from './topics.js';

/** Tells the people who read a topic what Doorsill did there. It goes to no inbox. */
export async function postNotice(tx: Transaction, topic: ServedTopic, key: string, text: string): Promise<void> {
  await postAsDoorsill(tx, topic, { clientRequestId: key, text, onlyTo: [] });
}

/** Introduces a topic to the agent that takes it over, ahead of the pending items, which make sense only after it. */
export async function postHandOffNote(
  tx: Transaction,
  topic: ServedTopic,
  note: Pick<NewMessage, 'text' | 'linearSessionIds' | 'onlyTo'>,
): Promise<void> {
  await postAsDoorsill(tx, topic, { ...note, clientRequestId: `hand-off/${randomUUID()}`, sourceAt: new Date(0) });
}

async function postAsDoorsill(tx: Transaction, topic: ServedTopic, message: Omit<NewMessage, 'author'>): Promise<void> {
  await addMember(tx, topic.channelId, systemAccounts.doorsill.id);
  await postMessage(tx, topic, { ...message, author: systemAccounts.doorsill });
}
