import { randomUUID } from 'node:crypto';
import type { Question } from '../client/index.js';
import { unlessAborted } from './scope.js';
import type { ServerLink } from './server-link.js';

const waitSeconds = 25;

/** The value of the option that was chosen. Nothing, if the ask was abandoned or answered in other words. */
export async function askPerson(
  link: ServerLink,
  turnId: string,
  { text, options }: Question,
  waiting: AbortSignal,
): Promise<string | undefined> {
  const requestId = randomUUID();
  const question = { text: link.withoutToken(text), options };
  let ask = await link.persist(waiting, (api, signal) => api.askPermission(turnId, requestId, question, signal));
  const { id } = ask;
  while (ask.state === 'open') {
    ask = await link.persist(waiting, (api, signal) => api.getAsk(id, waitSeconds, signal), waitSeconds + 15);
  }
  if (ask.state === 'abandoned') {
    // A stop abandons it. The agent must then be ended, not left to carry on from a denial.
    const { cancelled } = await link.persist(waiting, (api, signal) => api.heartbeat(turnId, 0, signal));
    if (cancelled) await unlessAborted(new Promise(() => undefined), waiting);
  }
  return options.find(({ value }) => ask.state === 'answered' && value === ask.answers?.[0])?.value;
}
