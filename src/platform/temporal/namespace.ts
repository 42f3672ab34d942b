import { msToTs } from '@temporalio/common';
import type { NativeConnection } from '@temporalio/worker';
import type { Logger } from 'pino';
import { messageOf } from '../failures.js';
import { OperatorError } from '../operator-error.js';
import { searchAttributes } from './search-attributes.js';

/** Temporal knows a repeated delivery only for as long as it keeps the first. */
export const retentionSeconds = 30 * 24 * 3600;
const keyword = 2;

/** Gives the namespace the retention and search attributes that Doorsill relies on. Safe to run again. */
export async function prepareNamespace(connection: NativeConnection, namespace: string, log: Logger): Promise<void> {
  const { config } = await connection.workflowService.describeNamespace({ namespace }).catch((error: unknown) => {
    throw new OperatorError(
      `Temporal did not describe the namespace "${namespace}": ${messageOf(error)} Create it, or set TEMPORAL_NAMESPACE.`,
    );
  });

  if (Number(config?.workflowExecutionRetentionTtl?.seconds ?? 0) < retentionSeconds) {
    const workflowExecutionRetentionTtl = msToTs(retentionSeconds * 1000);
    await connection.workflowService.updateNamespace({ namespace, config: { workflowExecutionRetentionTtl } }).then(
      () => log.info({ namespace }, 'Raised the retention of the Temporal namespace to 30 days'),
      (error: unknown) =>
        log.warn({ namespace }, `Set the Temporal namespace's retention to 30 days: ${messageOf(error)}`),
    );
  }

  const names = Object.values(searchAttributes).map(({ name }) => name);
  await addMissingAttributes(connection, namespace, names).catch((error: unknown) =>
    // A managed cluster can forbid this API and still have the attributes.
    log.warn(
      { namespace },
      `Make sure that Temporal has the Keyword attributes ${names.join(', ')}: ${messageOf(error)}`,
    ),
  );
}

async function addMissingAttributes(connection: NativeConnection, namespace: string, names: string[]): Promise<void> {
  const { customAttributes } = await connection.operatorService.listSearchAttributes({ namespace });
  const missing = names.filter((name) => !(name in customAttributes));
  if (missing.length === 0) return;
  const added = Object.fromEntries(missing.map((name) => [name, keyword]));
  await connection.operatorService.addSearchAttributes({ namespace, searchAttributes: added });
}
