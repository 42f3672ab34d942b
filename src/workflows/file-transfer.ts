import type { TransferKey } from '../conversations/files/transfers.js';
import { slowActivities } from './activities.js';
import { show } from './show.js';

const { transferFile } = slowActivities;

/** Fetches a file that a provider's text links to, or uploads one that a reply links to. */
export async function fileTransfer(key: TransferKey): Promise<void> {
  const failure = await transferFile(key);
  show({ stage: 'done' }, failure ? `It was given up. ${failure}` : undefined);
}
