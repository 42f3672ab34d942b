import { z } from 'zod';
import { type AgentEvent, filesUnder, type KnownAgent, mcpServerName, type Outage } from './known-agent.js';

const notice = z.object({
  content: z.object({ text: z.string() }),
  _meta: z.object({ claudeCode: z.object({ kind: z.literal('informational') }) }),
});
const ownTool = z.object({ claudeCode: z.object({ mcpServer: z.object({ name: z.literal(mcpServerName) }) }) });
const authStatus = z.object({ authStatus: z.object({ kind: z.string() }) });
const rateLimit = z.object({ status: z.string(), resetsAt: z.number().optional() });
const usageMarks = z.object({
  '_claude/model': z.string().optional(),
  '_claude/rateLimit': rateLimit.optional(),
});
const modelTotals = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadInputTokens: z.number(),
  cacheCreationInputTokens: z.number(),
});
const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().optional(),
  origin: z.object({ kind: z.string() }).optional(),
  modelUsage: z.record(z.string(), modelTotals).catch({}),
});
const sdkMessage = z.object({
  message: z.union([
    z.object({ subtype: z.literal('session_state_changed'), state: z.string() }),
    z.object({
      subtype: z.literal('background_tasks_changed'),
      tasks: z.array(z.object({ ambient: z.boolean().optional() })),
    }),
    z.object({ type: z.literal('rate_limit_event'), rate_limit_info: rateLimit }),
    result,
  ]),
});
const errorData = z.object({ errorKind: z.string() });
const outages = new Map<string | undefined, Outage>([
  ['billing_error', 'credit'],
  ['account_on_hold', 'credit'],
  ['rate_limit', 'limit'],
  ['overloaded', 'away'],
  ['server_error', 'away'],
  ['unknown', 'unclear'],
]);

export const claude: KnownAgent = {
  program: 'claude-agent-acp',
  arguments: [],
  release: { package: '@agentclientprotocol/claude-agent-acp', version: '0.101.0', node: 22 },
  greetsAs: '@agentclientprotocol/claude-agent-acp',
  inSandbox: {
    variables: /^(ANTHROPIC_\w+|CLAUDE_CODE_\w+|DISABLE_\w+|MAX_THINKING_TOKENS|MCP_(TOOL_)?TIMEOUT)$/,
    hosts: ['api.anthropic.com', 'platform.claude.com'],
    files: [
      ...filesUnder(
        '.claude',
        'CLAUDE_CONFIG_DIR',
        '.credentials.json',
        'settings.json',
        'CLAUDE.md',
        'agents',
        'commands',
        'skills',
      ),
      // The rest of it is the user's other projects, and the keys of their MCP servers.
      { path: '.claude.json', movedBy: 'CLAUDE_CONFIG_DIR', keys: ['oauthAccount', 'primaryApiKey'] },
    ],
  },
  decidesByDefault: 'a model',
  askingModes: () => ['default'],
  runsUnasked: 'commands that it knows only read',
  // ACP has no word for the start, the end or the failure of work that no prompt began, nor for the tokens of a
  // prompt that fails. The adapter passes on a rate limit only once a request of the same turn has succeeded.
  sessionMeta: {
    claudeCode: {
      emitRawSDKMessages: [
        { type: 'system', subtype: 'session_state_changed' },
        { type: 'system', subtype: 'background_tasks_changed' },
        { type: 'result' },
        { type: 'rate_limit_event' },
      ],
    },
  },
  // It counts neither of these tokens as a login, though both work.
  reportsLogin: (environment) => !environment.CLAUDE_CODE_OAUTH_TOKEN && !environment.ANTHROPIC_AUTH_TOKEN,

  readUpdate(update) {
    if (update.sessionUpdate === 'usage_update') {
      const marked = readUsageMarks(update._meta);
      return marked.length > 0 ? [{ is: 'update', update }, ...marked] : undefined;
    }
    const text = notice.safeParse(update).data?.content.text;
    return text === undefined ? undefined : [{ is: 'notice', text }];
  },
  readNotification(method, params) {
    if (method === '_claude/sdkMessage') return readSdkMessage(params);
    const kind = method === '_auth/status_update' ? authStatus.safeParse(params).data?.authStatus.kind : undefined;
    return kind === undefined ? undefined : [{ is: 'login', isMissing: kind === 'none' }];
  },
  readError: ({ data }) => outages.get(errorData.safeParse(data).data?.errorKind),
  marksOwnTool: ({ _meta: meta }) => ownTool.safeParse(meta).success,
};

function readUsageMarks(meta: unknown): AgentEvent[] {
  const { '_claude/model': name, '_claude/rateLimit': limit } = usageMarks.safeParse(meta).data ?? {};
  const events: AgentEvent[] = name ? [{ is: 'model', name }] : [];
  return limit ? [...events, readLimit(limit)] : events;
}

function readLimit({ status, resetsAt }: z.infer<typeof rateLimit>): AgentEvent {
  return { is: 'limit', resetsAt: status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined };
}

function readSdkMessage(params: unknown): AgentEvent[] | undefined {
  const message = sdkMessage.safeParse(params).data?.message;
  if (!message) return undefined;
  if ('rate_limit_info' in message) return [readLimit(message.rate_limit_info)];
  if ('state' in message) return [{ is: message.state === 'idle' ? 'idle' : 'working' }];
  // Ambient tasks are its own housekeeping.
  if ('tasks' in message) return [{ is: 'background', tasks: message.tasks.filter(({ ambient }) => !ambient).length }];
  // A prompt's own failure comes as its answer, and a steer ends the request that it interrupts with an error.
  const hasFailed = message.is_error && message.origin?.kind === 'task-notification';
  const totals = readTotals(Object.values(message.modelUsage));
  return hasFailed ? [...totals, { is: 'failure', cause: message.result }] : totals;
}

/** These run on through the session, and count subagents and compaction too. */
function readTotals(models: z.infer<typeof modelTotals>[]): AgentEvent[] {
  if (models.length === 0) return [];
  const sum = (name: keyof (typeof models)[number]): number => models.reduce((total, one) => total + one[name], 0);
  const totals = {
    inputTokens: sum('inputTokens') + sum('cacheCreationInputTokens'),
    outputTokens: sum('outputTokens'),
    cachedTokens: sum('cacheReadInputTokens'),
  };
  return [{ is: 'totals', totals }];
}
