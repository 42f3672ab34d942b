import { JSONParse } from 'json-with-bigint';
import { z } from 'zod';
import { parseOrRefuse } from '../../platform/fields.js';
import { refuseOversizedJson } from '../../platform/json-limits.js';
import type { ForgeEvent } from '../forge-event.js';
import type { Drop } from '../webhook.js';
import { type EventReader, eventReaders } from './events.js';
import { repository } from './shapes.js';

const envelope = z.object({ action: z.string().max(200).nullish() });
const inRepository = z.object({ repository });
// Spelt out, V8 can skip ahead, and searches eight times as fast as for `\d{16}`.
const sixteenDigits = new RegExp('\\d'.repeat(16));

/** The event's name and the content type are unsigned, so neither is trusted to describe the body. */
export function readGitHubWebhook(event: string | undefined, text: string): ForgeEvent | Drop {
  const body = parseJson(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
  const { action } = parseOrRefuse(envelope, body);
  if (!event) throw new Error('X-GitHub-Event is missing.');
  const actions: Record<string, EventReader> | undefined = Object.hasOwn(eventReaders, event)
    ? eventReaders[event]
    : undefined;
  if (!actions) return { drop: 'unused_event', detail: `Doorsill has no use for ${event.slice(0, 100)}.` };
  const read = Object.hasOwn(actions, action ?? '') ? actions[action ?? ''] : undefined;
  if (!read) return { drop: 'unused_action', detail: `Doorsill has no use for ${event} ${action}.` };

  const { repository: repo } = parseOrRefuse(inRepository, body);
  return {
    provider: 'github',
    name: action ? `${event}.${action}` : event,
    repoId: repo.id,
    repo: repo.full_name,
    isPublic: repo.private === false,
    ...read(body, repo, action ?? ''),
  };
}

/** The parser that keeps IDs past 2^53 is ten times as slow, and can take minutes over text that is not JSON. */
function parseJson(text: string): unknown {
  refuseOversizedJson(text);
  const body: unknown = JSON.parse(text);
  return sixteenDigits.test(text) ? JSONParse(text) : body;
}
