import { activityInfo, cancellationSignal } from '@temporalio/activity';
import { transferFile } from '../conversations/files/transfer-file.js';
import { findTransfer, markTransferFailed, type Transfer, type TransferKey } from '../conversations/files/transfers.js';
import { messageOf, Refusal, Unavailable } from '../platform/failures.js';
import { configured } from '../providers/forges.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';

export interface FileActivities {
  /**
   * Fetches or uploads one file, and returns why that failed if it is given up. Safe to repeat: each piece replaces
   * itself, and a transfer that has ended is left alone.
   */
  transferFile(key: TransferKey): Promise<string | null>;
}

/** With the back-off between them, these span about four minutes. */
const mostAttempts = 9;
const attemptMs = 120_000;

export function createFileActivities({ db, temporal, forges, log }: Dependencies): FileActivities {
  async function attempt(transfer: Transfer): Promise<string | null> {
    const { fileId, provider, direction } = transfer;
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, cancellationSignal(), AbortSignal.timeout(attemptMs)]);
    try {
      await transferFile(db, configured(forges.open, provider).files, transfer, signal);
      log.info({ fileId, provider, direction }, 'File transferred');
      return null;
    } catch (error) {
      if (cancellationSignal().aborted) throw error;
      const isOurs = error instanceof Refusal || error instanceof Unavailable;
      const failure = isOurs ? error.message : 'The transfer was cut short.';
      const isFinal = error instanceof Refusal || activityInfo().attempt >= mostAttempts;
      await markTransferFailed(db, transfer, failure, isFinal);
      if (!isFinal) throw error;
      log.warn({ fileId, provider, direction }, `A file was given up. ${messageOf(error)}`);
      return failure;
    } finally {
      // Drops a download that was left unread.
      ended.abort();
    }
  }

  return {
    async transferFile(key) {
      const transfer = await findTransfer(db, key);
      const failure = transfer ? await attempt(transfer) : null;
      await wakeWorkflows(db, temporal, { topicIds: transfer ? [transfer.topicId] : [] });
      return failure;
    },
  };
}
