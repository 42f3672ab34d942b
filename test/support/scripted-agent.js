// An ACP agent that plays the last `script: [...]` line of its prompt, and records what it is sent.
// Usage: scripted-agent.js DIRECTORY [resume] [load] [no-http] [login] [version-9] [claude|codex|opencode] [no-key] [one-mode]
//   [steering] [models] [images] [system-prompt]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const [directory, ...traits] = process.argv.slice(2);
const has = (trait) => traits.includes(trait);
const file = (name) => join(directory, name);
const record = (event, facts) =>
  appendFileSync(file('journal'), `${JSON.stringify({ event, pid: process.pid, ...facts })}\n`);
const text = (words) => ({ type: 'text', text: words });

/** How the real agents introduce themselves, and their modes with the default first. */
const likeness = Object.entries({
  claude: { name: '@agentclientprotocol/claude-agent-acp', version: '0.101.0', modes: ['auto', 'default', 'plan'] },
  codex: {
    name: '@agentclientprotocol/codex-acp',
    version: '2.13.0',
    modes: ['agent', 'read-only', 'workspace-write'],
  },
  opencode: { name: 'OpenCode', version: '1.19.5', modes: ['build', 'plan'] },
}).find(([trait]) => has(trait))?.[1];
const modes = has('one-mode') ? likeness.modes.slice(0, 1) : likeness?.modes;
const select = (id, values) => ({
  id,
  name: id,
  category: id,
  type: 'select',
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});
const configOptions = [
  ...(modes ? [select('mode', modes)] : []),
  ...(has('models') ? [select('model', ['small', 'large']), select('thought_level', ['low', 'high'])] : []),
];

let loggedIn = !has('login');
let mcpServers = [];
let cancel = () => {};
/** Answers a steer. Only a running prompt can take one. */
const refuseSteer = () => ({ outcome: 'promptRequired' });
let onSteer = refuseSteer;
/** What to do once the prompt has been answered. */
const ended = [];

function enter(method, params, sessionId = params.sessionId) {
  if (!loggedIn) throw RequestError.authRequired();
  if (!existsSync(file(sessionId))) throw RequestError.resourceNotFound(sessionId);
  mcpServers = params.mcpServers;
  record(method, { ...params, sessionId, environment: process.env });
  return { configOptions };
}

function stepsFor(client, sessionId) {
  const update = (change) => client.notify('session/update', { sessionId, update: change });
  const say = (words, more) => update({ sessionUpdate: 'agent_message_chunk', content: text(words), ...more });
  const cancelled = new Promise((resolve) => (cancel = resolve));
  const steps = {
    update,
    say,
    think: (words) => update({ sessionUpdate: 'agent_thought_chunk', content: text(words) }),
    print: (words) => new Promise((resolve) => process.stderr.write(words, () => resolve())),
    notify: (method, params) => client.notify(method, { sessionId, ...params }),
    /** Writes a line of its own among the protocol's. */
    line: (words) => new Promise((resolve) => process.stdout.write(`${words}\n`, () => resolve())),
    /** Plays these steps without holding the turn open. */
    later: (...script) => void play(steps, script),
    end: (stopReason, more) => ({ stopReason, ...more }),
    fail: (code, message, data) => Promise.reject(new RequestError(code, message, data)),
    /** Adds to the session's cost, which outlasts the process, and tells the total. */
    spend(dollars, currency = 'USD') {
      const costs = file(`${sessionId}.cost`);
      appendFileSync(costs, `${dollars}\n`);
      const amount = readFileSync(costs, 'utf8')
        .split('\n')
        .reduce((sum, one) => sum + Number(one), 0);
      return update({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount, currency } });
    },
    /** Waits for a steer, and answers it with this outcome. A late answer follows the end of the turn. */
    async steer(outcome, when) {
      record('waiting');
      const answer = await new Promise((resolve) => (onSteer = () => new Promise(resolve)));
      onSteer = refuseSteer;
      if (when === 'late') ended.push(() => answer({ outcome }));
      else await setImmediate(answer({ outcome }));
    },
    async permission(toolCall, kinds = ['allow_always', 'reject_always', 'reject_once', 'allow_once']) {
      const options = kinds.map((kind) => ({ kind, optionId: `id-${kind}`, name: 'An option' }));
      const request = { sessionId, toolCall: { toolCallId: randomUUID(), ...toolCall }, options };
      const { outcome } = await client.request('session/request_permission', request);
      record('permission', { chosen: outcome.optionId ?? outcome.outcome });
    },
    /** Starts a process that only KILL ends. */
    async child(options) {
      const child = spawn('/bin/sh', ['-c', "trap '' TERM; echo; exec sleep 300"], options);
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
  return steps;
}

async function play(steps, script) {
  for (const [step, ...values] of script) {
    const ending = await steps[step](...values);
    if (ending) return ending;
  }
  return { stopReason: 'end_turn' };
}

agent()
  .onRequest('initialize', () => ({
    agentInfo: likeness && { name: likeness.name, version: likeness.version },
    protocolVersion: has('version-9') ? 9 : 1,
    _meta: { steering: { supported: has('steering') } },
    authMethods: [{ id: 'api-key', name: 'API key' }],
    agentCapabilities: {
      loadSession: has('load'),
      sessionCapabilities: {
        resume: has('resume') ? {} : null,
        systemPrompt: has('system-prompt') ? {} : null,
        additionalDirectories: {},
      },
      promptCapabilities: { image: has('images') },
      mcpCapabilities: { http: !has('no-http') },
    },
  }))
  .onRequest('authenticate', ({ params }) => {
    if (params.methodId !== 'api-key') throw RequestError.invalidParams();
    loggedIn = true;
  })
  .onRequest('session/new', async ({ params, client }) => {
    const sessionId = randomUUID();
    writeFileSync(file(sessionId), '');
    const authStatus = has('no-key') ? { kind: 'none', label: 'Not logged in' } : { kind: 'api_key', label: 'A key' };
    if (has('claude')) await client.notify('_auth/status_update', { authStatus });
    return { sessionId, ...enter('session/new', params, sessionId) };
  })
  .onRequest('session/resume', ({ params }) => enter('session/resume', params))
  .onRequest('session/set_config_option', ({ params }) => {
    const option = configOptions.find(({ id }) => id === params.configId);
    if (!option.options.some(({ value }) => value === params.value)) throw RequestError.invalidParams();
    option.currentValue = params.value;
    record(option.id, params);
    return { configOptions };
  })
  .onRequest('session/load', async ({ params, client }) => {
    enter('session/load', params);
    const { say, think } = stepsFor(client, params.sessionId);
    await think('A replayed thought.');
    await say(`Replayed: ${readFileSync(file(params.sessionId), 'utf8')}`);
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    if (has('no-key')) throw RequestError.authRequired();
    appendFileSync(file(sessionId), prompt[0].text);
    record('session/prompt', { sessionId, text: prompt[0].text, images: prompt.slice(1) });
    const script = [...prompt[0].text.matchAll(/^script: (.*)$/gm)].at(-1)?.[1] ?? '[["say", "Done."]]';
    // While the test keeps this file, the model is in trouble and its steps are played instead.
    const steps = existsSync(file('outage')) ? readFileSync(file('outage'), 'utf8') : script;
    const ending = await play(stepsFor(client, sessionId), JSON.parse(steps));
    for (const then of ended.splice(0)) void setTimeout(50).then(then);
    return ending;
  })
  .onRequest('_session/steering', { parse: (params) => params }, ({ params: { prompt, _meta } }) => {
    record('steer', { text: prompt[0].text, _meta });
    return onSteer();
  })
  .onNotification('session/cancel', () => {
    record('session/cancel');
    cancel({ stopReason: 'cancelled' });
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

// Like a real agent in mid-turn, it does not exit when its input closes.
void setTimeout(300_000).then(() => process.exit());
