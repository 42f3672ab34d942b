import type { Client } from '@temporalio/client';
import { promptly } from './deadline.js';
import { wakeSignalName } from './signals.js';
import type { StartOptions } from './start-options.js';

interface Waking {
  sent: Promise<unknown>;
  /** It serves all who asked after `sent` set out, since the workflow may have read its rows before they wrote theirs. */
  next?: Promise<unknown>;
}

const wakingByClient = new WeakMap<Client, Map<string, Waking>>();

/**
 * Wakes a workflow, and starts it if it is not running. One wake-up at a time goes to each: Temporal takes a workflow's
 * signals in turn, so on a busy machine a crowd of them would time out, be sent again, and never clear.
 */
export async function wakeWorkflow(
  temporal: Client,
  type: string,
  options: StartOptions,
  ...args: unknown[]
): Promise<void> {
  const waking = wakingByClient.get(temporal) ?? new Map<string, Waking>();
  wakingByClient.set(temporal, waking);
  const { workflowId } = options;

  function send(): Promise<unknown> {
    const own: Waking = {
      sent: promptly(temporal, () =>
        temporal.workflow.signalWithStart(type, { ...options, args, signal: wakeSignalName }),
      ).finally(() => {
        if (!own.next) waking.delete(workflowId);
      }),
    };
    waking.set(workflowId, own);
    return own.sent;
  }

  const ahead = waking.get(workflowId);
  await (ahead ? promptly(temporal, () => (ahead.next ??= ahead.sent.then(send, send))) : send());
}
