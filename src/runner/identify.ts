import { ApiError } from '../client/index.js';
import { RunnerError } from './runner-error.js';
import type { ServerLink } from './server-link.js';

/** The handle of the agent whose token the runner has. Any other token would give the agent a person's powers. */
export async function identify(link: ServerLink, running: AbortSignal): Promise<string> {
  const me = await link.persist(running, (api, signal) =>
    api.me(signal).catch((error: unknown) => {
      // Some other site's page, or its lack of one.
      if (error instanceof SyntaxError || (error instanceof ApiError && [403, 404].includes(error.status))) return null;
      throw error;
    }),
  );
  if (!me?.kind) {
    throw new RunnerError(`${link.url} does not answer as Doorsill does. Set DOORSILL_URL to the server's address.`);
  }
  if (me.kind === 'agent' && me.handle && !me.topicId) return me.handle;
  const whose = me.topicId ? "one topic's" : me.kind === 'admin' ? 'the admin' : "a user's";
  throw new RunnerError(
    `DOORSILL_TOKEN is ${whose} token, and the runner takes only an agent's. ` +
      'Get one with `doorsill agent add NAME`.',
  );
}
