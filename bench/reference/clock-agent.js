// An ACP agent whose reply is the moment at which it got the prompt, on the machine's monotonic clock.
// Told to hold, it waits for a steer, and its reply is the moment at which it got that.
import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream } from '@agentclientprotocol/sdk';

let onSteer;
const now = () => String(process.hrtime.bigint());

agent()
  .onRequest('initialize', () => ({
    protocolVersion: 1,
    agentCapabilities: { mcpCapabilities: { http: true } },
    _meta: { steering: { supported: true } },
  }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const text = prompt[0].text.includes('Hold for a steer.')
      ? await new Promise((resolve) => (onSteer = resolve))
      : now();
    onSteer = undefined;
    const content = { type: 'text', text };
    await client.notify('session/update', { sessionId, update: { sessionUpdate: 'agent_message_chunk', content } });
    return { stopReason: 'end_turn' };
  })
  .onRequest('_session/steering', { parse: (params) => params }, () => {
    onSteer?.(now());
    return { outcome: onSteer ? 'injected' : 'promptRequired' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
