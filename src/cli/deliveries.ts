import type { Delivery, DeliveryQuery } from '../client/index.js';
import { OperatorError } from '../platform/operator-error.js';
import { parseReference } from '../providers/reference.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags, print, printList } from './print.js';
import { type ListFlags, sayThereAreMore } from './read-list.js';

const marks = { done: '✓', waiting: '…', failed: '✗' };
const whenNone = 'If a webhook never came, `doorsill doctor` says why, and `doorsill reconcile` brings what it held.';

export async function list(about: string | undefined, flags: ListFlags & DeliveryQuery): Promise<void> {
  const { json, all, limit, ...query } = flags;
  const most = all ? Infinity : limit;
  const found = await callServer((client) => client.findDeliveries({ ...query, about, limit: most + 1 }));
  if (found.length > most) sayThereAreMore(most);
  // Temporal lists them by when they ended.
  const deliveries = found.slice(0, most).sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  const none = query.outcome ? `No delivery has the outcome ${query.outcome}.` : `No deliveries. ${whenNone}`;
  printList(deliveries, { json }, none, [
    ['RECEIVED', 'OUTCOME', 'WHAT', 'ID', 'CAUSE'],
    ...deliveries.map(({ startedAt, outcome, summary, id, cause, recovered }) => [
      clock(startedAt),
      outcome,
      recovered ? `${summary} (recovered)` : summary,
      id,
      cause ?? '',
    ]),
  ]);
}

/** One delivery by its ID, or the latest ones about an issue or pull request, oldest first. */
export async function show(subject: string, { json, limit }: OutputFlags & { limit: number }): Promise<void> {
  const deliveries = await callServer(async (client) => {
    if (parseReference(subject)?.number === undefined) return [await client.getDelivery(subject)];
    const found = await client.findDeliveries({ about: subject, limit });
    found.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
    return Promise.all(found.map(({ id }) => client.getDelivery(id)));
  });
  if (!json && deliveries.length === 0)
    throw new OperatorError(`No delivery of the last 30 days is about ${subject}. ${whenNone}`);
  print(deliveries, { json }, deliveries.map(describe).join('\n\n'));
}

export async function retry(ids: string[], { failed }: { failed?: boolean }): Promise<void> {
  if (Boolean(failed) === ids.length > 0) throw new OperatorError('Give the IDs of deliveries, or else --failed.');
  const retries = await callServer((client) =>
    failed
      ? client.retryFailed((done, total) => console.error(`Retrying ${done + 1} of ${total}…`))
      : client.retry(ids),
  );
  if (retries.length === 0) console.log('No delivery has failed.');
  for (const { id, retried, reason } of retries)
    console.log(forTerminal(`${id}  ${retried ? 'Retried.' : `Not retried. ${reason}`}`));
  if (retries.some(({ retried }) => !retried)) process.exitCode = 1;
}

function describe({ id, summary, outcome, cause, retryable, temporalUrl, timeline }: Delivery): string {
  return [
    `${summary}: ${outcome} (${id})`,
    ...timeline.map(
      ({ at, state, what, detail }) => `  ${clock(at)}  ${marks[state]} ${what}${detail ? `: ${detail}` : ''}`,
    ),
    cause && `  Cause: ${cause}`,
    retryable && `  Once that is mended: doorsill deliveries retry ${id}`,
    temporalUrl && `  ${temporalUrl}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function clock(time: string | null): string {
  return time ? new Date(time).toISOString().replace(/\.\d+/, '') : ' '.repeat(20);
}
