// An ACP agent that plays the last `script: [...]` line of its prompt, and records what it is sent.
// Usage: scripted-agent.js DIRECTORY [resume] [load] [no-http] [login] [version-9]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const [directory, ...traits] = process.argv.slice(2);
const has = (trait) => traits.includes(trait);
const file = (name) => join(directory, name);
const record = (event, facts) =>
  appendFileSync(file('journal'), `${JSON.stringify({ event, pid: process.pid, ...facts })}\n`);
const text = (words) => ({ type: 'text', text: words });

let loggedIn = !has('login');
let mcpServers = [];
let cancel = () => {};

function enter(method, params, sessionId = params.sessionId) {
  if (!loggedIn) throw RequestError.authRequired();
  if (!existsSync(file(sessionId))) throw RequestError.resourceNotFound(sessionId);
  mcpServers = params.mcpServers;
  record(method, { ...params, sessionId, environment: process.env });
}

function stepsFor(client, sessionId) {
  const update = (change) => client.notify('session/update', { sessionId, update: change });
  const say = (words, more) => update({ sessionUpdate: 'agent_message_chunk', content: text(words), ...more });
  const cancelled = new Promise((resolve) => (cancel = resolve));
  return {
    update,
    say,
    think: (words) => update({ sessionUpdate: 'agent_thought_chunk', content: text(words) }),
    print: (words) => new Promise((resolve) => process.stderr.write(words, () => resolve())),
    end: (stopReason) => ({ stopReason }),
    fail: (code, message) => Promise.reject(new RequestError(code, message)),
    async permission(toolCall, kinds = ['allow_always', 'reject_always', 'reject_once', 'allow_once']) {
      const options = kinds.map((kind) => ({ kind, optionId: `id-${kind}`, name: 'An option' }));
      const request = { sessionId, toolCall: { toolCallId: randomUUID(), ...toolCall }, options };
      const { outcome } = await client.request('session/request_permission', request);
      record('permission', { chosen: outcome.optionId ?? outcome.outcome });
    },
    /** Starts a process that only KILL ends. */
    async child() {
      const child = spawn('/bin/sh', ['-c', "trap '' TERM; echo; exec sleep 300"]);
      await once(child.stdout, 'data');
      record('child', { pid: child.pid });
    },
    /** Waits until the test makes this file. */
    async waitFor(name) {
      record('waiting');
      while (!existsSync(file(name))) if (await Promise.race([cancelled, setTimeout(20)])) return cancelled;
    },
    async tool(name, input) {
      const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
      const [{ url, headers }] = mcpServers;
      const requestInit = { headers: headers.map((header) => [header.name, header.value]) };
      const mcp = new Client({ name: 'scripted-agent', version: '1' });
      await mcp.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
      await mcp.listTools();
      record('tool', { result: await mcp.callTool({ name, arguments: input }) });
    },
  };
}

agent()
  .onRequest('initialize', () => ({
    protocolVersion: has('version-9') ? 9 : 1,
    authMethods: [{ id: 'api-key', name: 'API key' }],
    agentCapabilities: {
      loadSession: has('load'),
      sessionCapabilities: has('resume') ? { resume: {} } : {},
      mcpCapabilities: { http: !has('no-http') },
    },
  }))
  .onRequest('authenticate', ({ params }) => {
    if (params.methodId !== 'api-key') throw RequestError.invalidParams();
    loggedIn = true;
  })
  .onRequest('session/new', ({ params }) => {
    const sessionId = randomUUID();
    writeFileSync(file(sessionId), '');
    enter('session/new', params, sessionId);
    return { sessionId };
  })
  .onRequest('session/resume', ({ params }) => enter('session/resume', params) ?? {})
  .onRequest('session/load', async ({ params, client }) => {
    enter('session/load', params);
    const { say, think } = stepsFor(client, params.sessionId);
    await think('A replayed thought.');
    await say(`Replayed: ${readFileSync(file(params.sessionId), 'utf8')}`);
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    appendFileSync(file(sessionId), prompt[0].text);
    record('session/prompt', { sessionId, text: prompt[0].text });
    const steps = stepsFor(client, sessionId);
    const script = [...prompt[0].text.matchAll(/^script: (.*)$/gm)].at(-1)?.[1] ?? '[["say", "Done."]]';
    for (const [step, ...values] of JSON.parse(script)) {
      const ending = await steps[step](...values);
      if (ending) return ending;
    }
    return { stopReason: 'end_turn' };
  })
  .onNotification('session/cancel', () => {
    record('session/cancel');
    cancel({ stopReason: 'cancelled' });
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

// Like a real agent in mid-turn, it does not exit when its input closes.
void setTimeout(300_000).then(() => process.exit());
