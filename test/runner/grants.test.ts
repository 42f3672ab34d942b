import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import { decidePermission } from '../../src/runner/acp-permissions.js';
import { type KnownCall, withUpdate } from '../../src/runner/acp-tool-call.js';
import { knownAgents } from '../../src/runner/agents/index.js';
import type { KnownAgent } from '../../src/runner/agents/known-agent.js';
import { type ToolKind, toolKinds } from '../../src/runner/options.js';
import { scratchFolder } from '../support/scratch-folder.js';

const { codex, opencode } = knownAgents;

/** The question that a person gets for a call made of these updates, if they get one. */
async function questionFor(
  updates: Partial<ToolCallUpdate>[],
  {
    allow = ['read', 'edit'] as readonly ToolKind[],
    directory = '/',
    agent = undefined as KnownAgent | undefined,
  } = {},
) {
  let call: KnownCall | undefined;
  // A request may hold no more than the call's ID.
  for (const update of [...updates, {}]) call = withUpdate(call, { toolCallId: '1', ...update }, agent);
  let asked: string | undefined;
  const options = [{ kind: 'allow_once' as const, optionId: 'yes', name: 'Yes' }];
  await decidePermission({ sessionId: '1', toolCall: { toolCallId: '1' }, options }, call!, {
    allow,
    directories: [directory],
    ask: async ({ text }) => void (asked = text),
  });
  return asked;
}

function topicDirectory() {
  const directory = join(scratchFolder(), 'topic');
  for (const path of [directory, `${directory}-other`]) mkdirSync(path);
  symlinkSync(`${directory}-other`, join(directory, 'link'));
  symlinkSync(`${directory}-other/none`, join(directory, 'dangling'));
  return directory;
}

test.each(['a.ts', 'DIR', 'DIR/new/folder/a.ts', './..hidden'])(
  "--allow covers %s in the topic's directory",
  async (name) => {
    const directory = topicDirectory();
    const path = name.replace('DIR', directory);
    expect(await questionFor([{ kind: 'read', locations: [{ path }] }], { directory })).toBeUndefined();
  },
);

test.each(['DIR-other/a.ts', '../a.ts', 'DIR/link/a.ts', 'DIR/link/../a.ts', 'dangling', '~/a.ts'])(
  '--allow does not cover %s, however the call names it',
  async (name) => {
    const directory = topicDirectory();
    const path = name.replace('DIR', directory);
    for (const naming of [
      { locations: [{ path: 'a.ts' }, { path }] },
      { rawInput: { file_path: path } },
      { rawInput: { filePath: path } },
      { rawInput: { pattern: path } },
      { content: [{ type: 'diff' as const, path, newText: '' }] },
    ]) {
      const asked = await questionFor([{ kind: 'edit', ...naming }, { locations: [] }], { directory });
      expect(asked).toContain(`Outside the topic's directory: ${path}`);
    }
  },
);

test('--allow all covers a file anywhere', async () => {
  const call = { kind: 'read' as const, locations: [{ path: '../a.ts' }] };
  expect(await questionFor([call], { allow: toolKinds, directory: topicDirectory() })).toBeUndefined();
});

test("Doorsill's tools are known by each agent's marks, which a model cannot write", async () => {
  const inCodex = (server: string) => ({ kind: 'execute' as const, rawInput: { server, tool: 'create_pull_request' } });
  const isMcp = { _meta: { is_mcp_tool_call: true } };
  const inClaude = (name: string) => ({ _meta: { claudeCode: { mcpServer: { name } } } });
  const requested = { kind: 'other' as const, title: 'doorsill_subscribe' };
  const titled = { ...requested, sessionUpdate: 'tool_call' };
  const asks = async (...given: Parameters<typeof questionFor>) => (await questionFor(...given)) !== undefined;

  expect(await asks([{ ...inCodex('doorsill'), ...isMcp }])).toBe(false);
  expect(await asks([{ ...inCodex('other'), ...isMcp }])).toBe(true);
  expect(await asks([inCodex('doorsill')])).toBe(true);
  expect([await asks([inClaude('doorsill')]), await asks([inClaude('other')])]).toEqual([false, true]);
  expect(await asks([titled], { agent: opencode })).toBe(false);
  expect(await asks([requested], { agent: opencode })).toBe(true);
  expect(await asks([titled], { agent: codex })).toBe(true);
  expect(await asks([{ kind: 'other', title: 'task' }, titled], { agent: opencode })).toBe(true);
});

test('OpenCode is made to ask for what --allow leaves out, and keeps its other settings and denials', () => {
  const given = {
    model: 'm',
    permission: { bash: { '*': 'allow', 'ls *': 'allow', 'rm *': 'deny' }, webfetch: 'deny' },
  };
  const configFor = (allow: ToolKind[], content?: string) =>
    JSON.parse(opencode.askingEnvironment!(allow, { OPENCODE_CONFIG_CONTENT: content }).OPENCODE_CONFIG_CONTENT!);

  expect(configFor(['read'])).toEqual({ permission: { bash: 'ask', edit: 'ask', webfetch: 'ask', task: 'deny' } });
  expect(configFor(['edit', 'execute', 'fetch'])).toEqual({ permission: {} });
  expect(configFor(['edit'], JSON.stringify(given))).toEqual({
    model: 'm',
    permission: { bash: { '*': 'ask', 'ls *': 'ask', 'rm *': 'deny' }, webfetch: 'deny', task: 'deny' },
  });
  const inOrder = (permission: unknown) =>
    Object.entries(configFor(['edit', 'fetch'], JSON.stringify({ permission })).permission).slice(0, -1);
  expect(inOrder('deny')).toEqual([
    ['*', 'deny'],
    ['bash', 'deny'],
  ]);
  expect(inOrder({ bash: 'allow', '*': 'allow' })).toEqual([
    ['*', 'allow'],
    ['bash', 'ask'],
  ]);
  expect(inOrder({ bash: { '*': 'deny', 'git *': 'allow' } })).toEqual([['bash', { '*': 'deny', 'git *': 'ask' }]]);
  expect(() => configFor(['read'], '{')).toThrow('OPENCODE_CONFIG_CONTENT');
});
