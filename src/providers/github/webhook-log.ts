// The App's own list of its deliveries. GitHub keeps it for three days, and sends nothing again by itself.
import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import type { Tally } from '../reader.js';
import type { FailedWebhook, WebhookLog } from '../webhook-log.js';
import { parseAnswer } from './answer.js';
import type { GitHubAnswer } from './client.js';
import type { AppCredentials } from './credentials.js';
import { toFailure } from './errors.js';
import * as shapes from './shapes.js';
import { eventReaders } from './events.js';
import { mayTrigger, type TriggerSettings } from './triggers.js';
import { readPayload } from './webhook.js';

const attempt = z.object({
  id: shapes.id,
  guid: z.string().regex(/^[0-9A-Za-z-]{1,64}$/),
  delivered_at: z.iso.datetime({ offset: true }),
  status_code: z.number(),
  event: z.string(),
  action: z.string().nullish(),
  repository_id: shapes.id.nullish(),
});
const inFull = z.object({ event: z.string(), request: z.object({ payload: z.unknown() }) });

/** They say only that a commit is worth reading, and the sweep goes on to read every one that has changed. */
const leftToReads = ['check_run', 'check_suite', 'status', 'push'];

export function githubWebhookLog(app: AppCredentials, settings: TriggerSettings): WebhookLog {
  async function get(path: string, tally: Tally): Promise<GitHubAnswer> {
    tally.requests += 1;
    return app.getAsApp(`/app/hook/deliveries${path}`).catch((error: unknown) => Promise.reject(toFailure(error)));
  }

  async function* attemptsSince(since: Date, tally: Tally): AsyncGenerator<z.output<typeof attempt>> {
    // The filter by status would leave out those that got no answer at all.
    for (let query: string | undefined = ''; query !== undefined;) {
      const { data, headers } = await get(`?per_page=100${query}`, tally);
      for (const one of parseAnswer(z.array(attempt), data)) {
        // Its times are whole seconds.
        if (Date.parse(one.delivered_at) + 1000 <= since.getTime()) return;
        yield one;
      }
      const cursor = /[?&]cursor=([\w%.~-]+)[^>]*>; rel="next"/.exec(String(headers.link))?.[1];
      query = cursor && `&cursor=${cursor}`;
    }
  }

  return {
    async listFailed(since, tally) {
      const [arrived, failed] = [new Set<string>(), new Map<string, FailedWebhook>()];
      for await (const { id, guid, delivered_at, status_code, event, action, repository_id } of attemptsSince(
        since,
        tally,
      )) {
        if (status_code >= 200 && status_code < 300) arrived.add(guid);
        const isUsed = Object.hasOwn(eventReaders, event) && Object.hasOwn(eventReaders[event] ?? {}, action ?? '');
        if (arrived.has(guid) || !isUsed || !repository_id || leftToReads.includes(event)) continue;
        const mayBePrompt = mayTrigger(`${event}.${action}`, settings);
        failed.set(guid, { id, deliveryId: guid, at: delivered_at, repoId: repository_id, mayBePrompt });
      }
      return [...failed.values()].filter(({ deliveryId }) => !arrived.has(deliveryId)).reverse();
    },

    async read(id, tally) {
      try {
        const { event, request } = parseAnswer(inFull, (await get(`/${id}`, tally)).data);
        return readPayload(event, request.payload, settings);
      } catch (error) {
        // It has left the log, or its endpoint would have refused it too.
        if (error instanceof Refusal) return { drop: 'unused_event', detail: error.message };
        throw error;
      }
    },
  };
}
