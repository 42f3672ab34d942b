import type { PlanEntry } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { ToolKind } from '../options.js';
import { messageOf, RunnerError } from '../runner-error.js';
import { commonModels, filesUnder, type KnownAgent } from './known-agent.js';

const toolsByKind = { execute: 'bash', edit: 'edit', fetch: 'webfetch' } satisfies Partial<Record<ToolKind, string>>;
const rule = z.union([z.string().transform((action) => ({ '*': action })), z.record(z.string(), z.string())]);
const everyTool = z.string().transform((action): Record<string, unknown> => ({ '*': action }));
const config = z.looseObject({ permission: z.union([everyTool, z.record(z.string(), z.unknown())]).default({}) });
const apiError = z.object({ errorName: z.literal('APIError') });
const todoWrite = z.object({
  title: z.literal('todowrite'),
  rawInput: z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) }),
});

export const opencode: KnownAgent = {
  program: 'opencode',
  arguments: ['acp'],
  release: {
    package: 'opencode-ai',
    version: '1.19.5',
    node: 20,
    installScript: 'postinstall.mjs',
    yieldsToPath: true,
  },
  greetsAs: 'OpenCode',
  inSandbox: {
    variables: new RegExp(`^(OPENCODE_\\w+|${commonModels.variables})$`),
    hosts: ['opencode.ai', 'models.dev', 'chatgpt.com', 'auth.openai.com', ...commonModels.hosts],
    files: [
      ...filesUnder('.local/share', 'XDG_DATA_HOME', 'opencode/auth.json'),
      ...['opencode.json', 'opencode.jsonc', 'AGENTS.md'].map((name) => ({
        under: '.config',
        movedBy: 'XDG_CONFIG_HOME',
        path: `opencode/${name}`,
      })),
    ],
  },
  decidesByDefault: 'nobody',
  namesToolInTitle: true,
  countsLastRequestOnly: true,
  standardUsage: (usage) => ({ ...usage, outputTokens: usage.outputTokens + (usage.thoughtTokens ?? 0) }),
  // It gives this one name to every status that the model's API answers with.
  readError: ({ data }) => (apiError.safeParse(data).success ? 'unclear' : undefined),

  askingEnvironment(allow, environment) {
    const given = readConfig(environment.OPENCODE_CONFIG_CONTENT || '{}');
    const tools = Object.entries(toolsByKind).flatMap(([kind, tool]) =>
      allow.some((one) => one === kind) ? [] : tool,
    );
    const ours = tools.map((tool) => [tool, asking(given.permission[tool] ?? given.permission['*'])]);
    // It drops a subagent's request for permission, and the turn would wait for ever.
    if (tools.length > 0) ours.push(['task', 'deny']);
    // The last rule that matches wins, so ours go after the rest.
    const others = Object.entries(given.permission).filter(([tool]) => !ours.some(([name]) => name === tool));
    const permission: unknown = Object.fromEntries([...others, ...ours]);
    return { ...environment, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...given, permission }) };
  },

  withDirectories(directories, environment) {
    const given = readConfig(environment.OPENCODE_CONFIG_CONTENT || '{}');
    const ours = Object.fromEntries(directories.map((directory) => [`${directory}/*`, 'allow']));
    const permission = {
      ...given.permission,
      external_directory: { ...rule.safeParse(given.permission.external_directory).data, ...ours },
    };
    return { ...environment, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...given, permission }) };
  },

  readUpdate(update) {
    const todos = todoWrite.safeParse(update).data?.rawInput.todos;
    if (!todos) return undefined;
    const entries = todos
      .filter(({ status }) => status !== 'cancelled')
      .map(({ content, status }): PlanEntry => ({
        content,
        priority: 'medium',
        status: status === 'completed' || status === 'in_progress' ? status : 'pending',
      }));
    return [
      { is: 'update', update },
      { is: 'update', update: { sessionUpdate: 'plan', entries } },
    ];
  },
};

function readConfig(text: string): z.output<typeof config> {
  try {
    return config.parse(JSON.parse(text));
  } catch (error) {
    throw new RunnerError(
      `The runner adds to OPENCODE_CONFIG_CONTENT, so it must be a JSON object. (${messageOf(error)})`,
    );
  }
}

/** What was denied stays denied, and all else asks. */
function asking(given: unknown): string | Record<string, string> {
  const rules = Object.entries(rule.safeParse(given).data ?? {});
  if (!rules.some(([, action]) => action === 'deny')) return 'ask';
  if (given === 'deny') return given;
  return {
    '*': 'ask',
    ...Object.fromEntries(rules.map(([pattern, action]) => [pattern, action === 'deny' ? action : 'ask'])),
  };
}
