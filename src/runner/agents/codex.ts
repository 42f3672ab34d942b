import { z } from 'zod';
import { filesUnder, type KnownAgent, mcpServerName } from './known-agent.js';

const systemError = z.object({ codex: z.object({ threadStatus: z.object({ type: z.literal('systemError') }) }) });
const usageLimit = z.object({ codexErrorInfo: z.literal('usageLimitExceeded') });
const shellOutput = z.object({ terminal_output_delta: z.object({ data: z.string() }) });
const ownTool = z.object({
  _meta: z.object({ is_mcp_tool_call: z.literal(true) }),
  rawInput: z.object({ server: z.literal(mcpServerName) }),
});

export const codex: KnownAgent = {
  program: 'codex-acp',
  arguments: [],
  release: { package: '@agentclientprotocol/codex-acp', version: '2.13.0', node: 22 },
  greetsAs: '@agentclientprotocol/codex-acp',
  inSandbox: {
    variables: /^(OPENAI|CODEX)_\w+$/,
    hosts: ['api.openai.com', 'chatgpt.com', 'auth.openai.com'],
    files: filesUnder('.codex', 'CODEX_HOME', 'auth.json', 'config.toml', 'AGENTS.md', 'rules'),
    openMode: 'agent-full-access',
  },
  decidesByDefault: 'a model',
  // It asks only to leave its own sandbox, and in `workspace-write` any command may change the topic's files.
  askingModes: (allow) => (allow.includes('edit') ? ['workspace-write'] : ['read-only', 'workspace-write']),
  runsUnasked: 'commands inside its own sandbox, which has no network and can read any file',
  dropsLateSteers: true,

  readUpdate(update) {
    // It then gives the error as its message, and ends the turn as if all were well.
    if (systemError.safeParse(update._meta).success) return [{ is: 'failure' }];
    const text = shellOutput.safeParse(update._meta).data?.terminal_output_delta.data;
    if (text === undefined || !('toolCallId' in update)) return undefined;
    return [
      { is: 'update', update },
      { is: 'tool-output', toolCallId: update.toolCallId, text },
    ];
  },
  readError: ({ data }) => (usageLimit.safeParse(data).success ? 'limit' : undefined),
  marksOwnTool: (call) => ownTool.safeParse(call).success,
};
