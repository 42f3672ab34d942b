import { z } from 'zod';
import { getOwnTopic } from '../../conversations/topics.js';
import { Unavailable } from '../../platform/failures.js';
import * as shapes from '../../platform/shapes.js';
import type { WriteRequest } from '../../providers/writer.js';
import { runWrite } from '../../writes/run-write.js';
import { getWrite, recordWrite } from '../../writes/writes.js';
import type { ToolCall } from './tool.js';

export const writeResult = z.object({
  url: z.string(),
  repo: z.string(),
  kind: shapes.kind,
  number: z.int(),
  existed: z.boolean().optional(),
  subscriptionId: z.uuid().optional(),
});

/** Inside the minute that MCP clients give a call. */
const waitMs = 45_000;

/** The one way from an agent to a write at a provider. */
export async function write(call: ToolCall<unknown>, request: WriteRequest): Promise<z.output<typeof writeResult>> {
  const { api, agent, topicId } = call;
  if (topicId) await getOwnTopic(api.db, topicId, agent);
  const requestId = await call.requestId();
  const id = await recordWrite(api.db, agent.id, requestId, topicId, request);
  const finished = await runWrite(
    api.temporal,
    { id, agent: agent.handle, request },
    requestId,
    AbortSignal.timeout(waitMs),
  );
  // It can have been made, with only the subscription still to come.
  const written = finished ?? (await getWrite(api.db, id)).result;
  if (!written) {
    throw new Unavailable(
      'The provider is not taking the write yet. Doorsill keeps trying and will make it once, so do not make it another way. ' +
        `To learn the outcome, repeat this call with requestId "${requestId}".`,
    );
  }
  const { url, kind, number, existed } = written;
  return { url, repo: request.repo, kind, number, existed, subscriptionId: finished?.subscriptionId };
}
