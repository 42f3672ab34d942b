import { systemAccounts } from '../domain/accounts.js';
import { addMember } from './channels.js';
import type { Transaction } from './database.js';
import { postMessage } from './messages.js';
import type { ServedTopic } from './topics.js';

/** Tells the people who read a topic what Doorsill did there. It goes to no inbox. */
export async function postNotice(tx: Transaction, topic: ServedTopic, key: string, text: string): Promise<void> {
  await addMember(tx, topic.channelId, systemAccounts.doorsill.id);
  await postMessage(tx, topic, { author: systemAccounts.doorsill, clientRequestId: key, text, onlyTo: [] });
}
