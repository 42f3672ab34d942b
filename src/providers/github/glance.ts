// Most webhooks are from repositories that nobody watches. Parsing one costs several times what its signature does.
import type { TriggerSettings } from './triggers.js';

/** Quotes inside a JSON string are escaped, so nobody's text can hold this. */
const repositoryKey = Buffer.from('"repository":');

/** Not `issues` or `pull_request`: those can rename a topic or carry a label that asks for work, with no subscriber. */
const newsOnly = ['check_run', 'check_suite', 'status', 'push', 'pull_request_review_thread'];
const mayMention = ['issue_comment', 'pull_request_review', 'pull_request_review_comment'];

/**
 * The ID of the webhook's repository, if it is of use only to those who watch that. Undefined wherever the bytes leave
 * a doubt, as when they are not laid out as GitHub writes them.
 */
export function glanceAtRepository(event: string, body: Buffer, settings: TriggerSettings): string | undefined {
  if (!newsOnly.includes(event) && !(mayMention.includes(event) && callsNobody(body, settings))) return undefined;
  const end = body.indexOf(repositoryKey) + repositoryKey.length;
  if (end < repositoryKey.length || body.includes(repositoryKey, end)) return undefined;
  return /^\{"id":(\d+),/.exec(body.toString('latin1', end, end + 32))?.[1];
}

function callsNobody(body: Buffer, settings: TriggerSettings): boolean {
  if (!settings.triggers.includes('mentions')) return true;
  const slug = settings.slug();
  if (!slug || body.includes('\\u0040')) return false;
  for (let at = body.indexOf('@') + 1; at > 0; at = body.indexOf('@', at) + 1)
    if (body.toString('latin1', at, at + slug.length).toLowerCase() === slug) return false;
  return true;
}
