import type { SessionUpdate } from '../domain/session-updates.js';
import type { LinearApi } from './client.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { writeId } from './write-id.js';

/** Safe to repeat: Linear refuses a second activity with the same ID. */
export function createActivity(api: LinearApi, sessionId: string, update: SessionUpdate): Promise<void> {
  const content = { type: update.kind, body: update.body };
  return mutate(api, mutations.createActivity, {
    input: { id: writeId(sessionId, update.cause), agentSessionId: sessionId, content },
  });
}

/** Safe to repeat: Linear upserts by URL. */
export function addExternalUrl(api: LinearApi, sessionId: string, link: { label: string; url: string }): Promise<void> {
  return mutate(api, mutations.updateSession, { id: sessionId, input: { addedExternalUrls: [link] } });
}
