import { z } from 'zod';
import { getOwnTopic } from '../../conversations/topics.js';
import { Unavailable } from '../../platform/failures.js';
import * as shapes from '../../platform/shapes.js';
import type { Provider } from '../../providers/provider.js';
import type { WriteRequest } from '../../providers/writer.js';
import { admitWrite, type AskedWrite, refuseIfOverBudget } from '../../writes/admit-write.js';
import { countWriteAs } from '../../writes/counted-writes.js';
import { runWrite } from '../../writes/run-write.js';
import { getWrite } from '../../writes/writes.js';
import type { ApiDependencies } from '../dependencies.js';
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

type WriteResult = z.output<typeof writeResult>;

/**
 * The one way from an agent to a write at a provider. A tool calls this before it asks the provider anything, and then
 * gives its request to the function that is returned.
 */
export async function beginWrite(
  call: ToolCall<unknown>,
  provider: Provider,
): Promise<(request: WriteRequest) => Promise<WriteResult>> {
  const { api, agent, topicId } = call;
  if (topicId) await getOwnTopic(api.db, topicId, agent);
  const asked = { agent, provider, topicId, requestId: await call.requestId() };
  await refuseIfOverBudget(api, asked);
  return (request) => write(api, asked, request);
}

async function write(api: ApiDependencies, asked: AskedWrite, request: WriteRequest): Promise<WriteResult> {
  const { agent, requestId } = asked;
  const id = await admitWrite(api, asked, request);
  const finished = await runWrite(
    api.temporal,
    { id, agent: agent.handle, request },
    requestId,
    AbortSignal.timeout(waitMs),
  ).catch(async (error: unknown) => {
    // If Temporal took it after all, its next attempt counts it again.
    if (error instanceof Unavailable) await countWriteAs(api.db, id, 'unstarted');
    throw error;
  });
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
