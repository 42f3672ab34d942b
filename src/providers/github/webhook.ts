import { JSONParse } from 'json-with-bigint';
import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { parseOrRefuse } from '../../platform/fields.js';
import { refuseOversizedJson } from '../../platform/json-limits.js';
import type { ForgeEvent, HostWebhook } from '../forge-event.js';
import type { Drop } from '../webhook.js';
import { type EventReader, eventReaders, isOfNoUse, readSubject } from './events.js';
import { isPublic, repository } from './shapes.js';
import { findTrigger, type TriggerSettings } from './triggers.js';

const envelope = z.object({ action: z.string().max(200).nullish() });
const inRepository = z.object({ repository });
const identified = z.object({ repository: repository.pick({ id: true }) });
// The event's name is unsigned, and a comment's `deleted` must not pass for its issue's.
const withoutComment = z.object({ comment: z.never('an issues event has none').optional() });
// Spelt out, V8 can skip ahead, and searches eight times as fast as for `\d{16}`.
const sixteenDigits = new RegExp('\\d'.repeat(16));
/** The same outside a string, or nearly. A hash can have sixteen digits in a row too. */
const longNumber = /[:,[]\s*-?\d{16}/;

/** The content type is unsigned, so it is not trusted to describe the body. */
export function parseBody(text: string): unknown {
  return parseJson(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
}

export function readPayload(event: string | undefined, body: unknown, settings: TriggerSettings): HostWebhook | Drop {
  const change = readChange(event, body);
  return 'drop' in change ? change : { change, prompt: findTrigger(change.name, body, settings) };
}

function readChange(event: string | undefined, body: unknown): ForgeEvent | Drop {
  const { action } = parseOrRefuse(envelope, body);
  if (!event) throw new Error('X-GitHub-Event is missing.');
  const actions: Record<string, EventReader> | undefined = Object.hasOwn(eventReaders, event)
    ? eventReaders[event]
    : undefined;
  if (!actions) return { drop: 'unused_event', detail: `Doorsill has no use for ${event.slice(0, 100)}.` };
  const read = Object.hasOwn(actions, action ?? '') ? actions[action ?? ''] : undefined;
  if (!read) return { drop: 'unused_action', detail: `Doorsill has no use for ${event} ${action}.` };

  if (isOfNoUse(event, body)) return { drop: 'unused_action', detail: `Doorsill has no use for this ${event}.` };
  if (event === 'issues') parseOrRefuse(withoutComment, body);
  const { id: repoId } = parseOrRefuse(identified, body).repository;
  const identity = { provider: 'github', name: action ? `${event}.${action}` : event, repoId } as const;
  try {
    const { repository: repo } = parseOrRefuse(inRepository, body);
    return { ...identity, repo: repo.full_name, isPublic: isPublic(repo), ...read(body, repo, action ?? '') };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // GitHub would not send it again. None of its text is used, so the repository's name and privacy do not matter.
    const subject = readSubject(event, body, { id: repoId, full_name: `repository ${repoId}` });
    return { ...identity, ...subject, unreadable: error.message };
  }
}

/** The parser that keeps IDs past 2^53 is ten times as slow, and can take minutes over text that is not JSON. */
function parseJson(text: string): unknown {
  refuseOversizedJson(text);
  const body: unknown = JSON.parse(text);
  return sixteenDigits.test(text) && longNumber.test(text) ? JSONParse(text) : body;
}
