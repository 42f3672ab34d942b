import { readinessWords } from '../platform/shared/readiness.js';
import { callServer } from './call-server.js';
import { type OutputFlags, printList } from './print.js';

export async function list(flags: OutputFlags & { ready?: boolean }): Promise<void> {
  const pulls = await callServer((client) => client.listPullRequests(flags.ready ? 'ready' : undefined));
  printList(pulls, flags, flags.ready ? 'None is ready to merge.' : 'No topic has an open pull request.', [
    ['PULL REQUEST', 'TOPIC', 'STATE', 'WHY'],
    ...pulls.map(({ name, topic, readiness }) => [name, topic.name, readinessWords[readiness.state], readiness.reason]),
  ]);
}
