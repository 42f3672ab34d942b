import { delimiter } from 'node:path';
import { z } from 'zod';
import { filesUnder, type KnownAgent, mcpServerName, type Outage } from './known-agent.js';

const ownTool = z.object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: z.literal(mcpServerName) }) }) });
/** Its error's code is the model's HTTP status, or 500 for any fault that has none. */
const outages: Partial<Record<number, Outage>> = {
  402: 'credit',
  429: 'limit',
  500: 'unclear',
  502: 'away',
  503: 'away',
  504: 'unclear',
};

export const gemini: KnownAgent = {
  program: 'gemini',
  arguments: ['--acp'],
  release: { package: '@google/gemini-cli', version: '0.72.0', node: 20, yieldsToPath: true },
  greetsAs: 'gemini-cli',
  inSandbox: {
    variables: /^(GEMINI_\w+|GOOGLE_(API_KEY|GEMINI_BASE_URL|GENAI_\w+|CLOUD_(PROJECT|LOCATION))|NO_BROWSER)$/,
    hosts: ['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com'],
    files: filesUnder(
      '',
      'GEMINI_CLI_HOME',
      '.gemini/oauth_creds.json',
      '.gemini/google_accounts.json',
      '.gemini/settings.json',
      '.gemini/.env',
      '.gemini/GEMINI.md',
    ),
  },
  askingModes: () => ['default'],
  // It is how an editor names its other open folders, and the only such setting that is not a flag or a file.
  withDirectories: (directories, environment) => ({
    ...environment,
    GEMINI_CLI_IDE_WORKSPACE_PATH: directories.join(delimiter),
  }),
  standardUsage: (usage) => ({
    ...usage,
    inputTokens: usage.inputTokens - (usage.cachedReadTokens ?? 0),
    outputTokens: usage.outputTokens + (usage.thoughtTokens ?? 0),
  }),
  readError: ({ code }) => outages[code],
  marksOwnTool: ({ _meta: meta }) => ownTool.safeParse(meta).success,
};
