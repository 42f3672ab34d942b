import type { LinearClient } from '@linear/sdk';
import { Unavailable } from '../domain/failures.js';
import type { SessionUpdate } from '../domain/session-updates.js';
import { isRepeatedWrite } from './errors.js';
import { writeId } from './write-id.js';

/** Safe to repeat: Linear refuses a second activity with the same ID. */
export async function createActivity(sdk: LinearClient, sessionId: string, update: SessionUpdate): Promise<void> {
  try {
    const content = { type: update.kind, body: update.body };
    expectSuccess(
      await sdk.createAgentActivity({ id: writeId(sessionId, update.cause), agentSessionId: sessionId, content }),
    );
  } catch (error) {
    if (!isRepeatedWrite(error)) throw error;
  }
}

/** Safe to repeat: Linear upserts by URL. */
export async function addExternalUrl(
  sdk: LinearClient,
  sessionId: string,
  link: { label: string; url: string },
): Promise<void> {
  expectSuccess(await sdk.updateAgentSession(sessionId, { addedExternalUrls: [link] }));
}

function expectSuccess({ success }: { success: boolean }): void {
  if (!success) throw new Unavailable('Linear answered that the write did not succeed.');
}
