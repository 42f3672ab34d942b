// The demo's agent: a real ACP process with real tools, and a script where a model would be.
import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { agent, type McpServer, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { play } from './script.js';
import { Work } from './work.js';

// The runner starts a process for each topic, in that topic's directory.
let servers: McpServer[] = [];
let turn = new AbortController();

agent()
  .onRequest('initialize', () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { sessionCapabilities: { resume: {} }, mcpCapabilities: { http: true } },
  }))
  .onRequest('session/new', ({ params }) => {
    servers = params.mcpServers;
    return { sessionId: randomUUID() };
  })
  .onRequest('session/resume', ({ params }) => {
    servers = params.mcpServers ?? [];
    return {};
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const { signal } = (turn = new AbortController());
    const work = new Work((update) => client.notify('session/update', { sessionId, update }), servers, signal);
    try {
      await work.say(await play(work, prompt.map((part) => (part.type === 'text' ? part.text : '')).join('\n')));
      return { stopReason: 'end_turn' };
    } catch (error) {
      if (signal.aborted) return { stopReason: 'cancelled' };
      throw error;
    }
  })
  .onNotification('session/cancel', () => turn.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
