import { readinessWords } from '../platform/shared/readiness.js';
import { printList } from './print.js';
import { type ListFlags, readList } from './read-list.js';

export async function list(flags: ListFlags & { ready?: boolean }): Promise<void> {
  const pulls = await readList('/pull-requests', { state: flags.ready ? 'ready' : undefined }, flags);
  printList(pulls, flags, flags.ready ? 'None is ready to merge.' : 'No topic has an open pull request.', [
    ['PULL REQUEST', 'TOPIC', 'STATE', 'WHY'],
    ...pulls.map(({ name, topic, readiness }) => [name, topic.name, readinessWords[readiness.state], readiness.reason]),
  ]);
}
