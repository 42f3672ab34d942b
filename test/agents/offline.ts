// How each real agent is pointed at the scripted model with its telemetry and updates off, and what its tools are called.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Settings } from '../support/program.js';
import type { Step } from './model/step.js';

export interface OfflineAgent {
  /** Writes its configuration in a home of its own, and returns its environment. */
  configure(home: string, modelUrl: string): Settings;
  /** Moves its key from its settings to where its own login command would save it, and returns what then changes. */
  logIn(home: string, key: string, settings: Settings): Settings;
  /** A command that needs no more than any other. */
  shell(command: string): Step;
  /** One that the agent's own sandbox, if it has one, would not let through. */
  unconfinedShell(command: string): Step;
  write(path: string, content: string): Step;
  doorsill(tool: string, input: object): Step[];
}

const call = (name: string, input: unknown, namespace?: string): Step => ({ call: { name, input, namespace } });

function save(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

const claudeShell = (command: string) => call('Bash', { command });
const claude: OfflineAgent = {
  configure: (_home, modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
    // Or it would try a 429 again for minutes.
    CLAUDE_CODE_MAX_RETRIES: '1',
  }),
  logIn(home, accessToken) {
    const claudeAiOauth = {
      accessToken,
      refreshToken: 'unused',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
    };
    save(join(home, '.claude', '.credentials.json'), JSON.stringify({ claudeAiOauth }));
    return { ANTHROPIC_API_KEY: undefined };
  },
  shell: claudeShell,
  unconfinedShell: claudeShell,
  write: (path, content) => call('Write', { file_path: path, content }),
  doorsill: (tool, input) => [
    call('ToolSearch', { query: `select:mcp__doorsill__${tool}` }),
    call(`mcp__doorsill__${tool}`, input),
  ],
};

const codex: OfflineAgent = {
  configure(home, modelUrl) {
    const lines = [
      'model = "gpt-5.5"',
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      'web_search = "disabled"',
      'analytics = { enabled = false }',
      'feedback = { enabled = false }',
      'features = { plugins = false, apps = false }',
      '[model_providers.scripted]',
      'name = "Scripted"',
      `base_url = "${modelUrl}/v1"`,
      'env_key = "SCRIPTED_API_KEY"',
      'wire_api = "responses"',
      'request_max_retries = 0',
      'stream_max_retries = 1',
    ];
    save(join(home, '.codex', 'config.toml'), lines.join('\n'));
    return { SCRIPTED_API_KEY: 'dummy' };
  },
  logIn(home, key) {
    const config = join(home, '.codex', 'config.toml');
    save(config, readFileSync(config, 'utf8').replace(/^env_key.*/m, 'requires_openai_auth = true'));
    save(join(home, '.codex', 'auth.json'), JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: key }));
    return { SCRIPTED_API_KEY: undefined };
  },
  shell: (cmd) => call('exec_command', { cmd }),
  unconfinedShell: (cmd) =>
    call('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'It leaves the sandbox.' }),
  write: (path, content) =>
    call(
      'apply_patch',
      `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
    ),
  doorsill: (tool, input) => [call('tool_search', { query: tool }), call(tool, input, 'mcp__doorsill')],
};

const opencodeShell = (command: string) => call('bash', { command, description: 'Runs a command' });
const opencode: OfflineAgent = {
  configure: (_home, modelUrl) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      autoupdate: false,
      share: 'disabled',
      model: 'scripted/model',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' },
          // With no size of context, it reports no cost.
          models: {
            model: {
              tool_call: true,
              limit: { context: 200_000, output: 8000 },
              cost: { input: 3, output: 15, cache_read: 0.3 },
            },
            large: { tool_call: true, modalities: { input: ['text', 'image'], output: ['text'] } },
          },
        },
      },
    }),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    // Or it would fetch its plugin library.
    npm_config_offline: 'true',
  }),
  logIn(home, key, settings) {
    save(join(home, '.local/share/opencode/auth.json'), JSON.stringify({ scripted: { type: 'api', key } }));
    return { OPENCODE_CONFIG_CONTENT: settings.OPENCODE_CONFIG_CONTENT!.replace(',"apiKey":"dummy"', '') };
  },
  shell: opencodeShell,
  unconfinedShell: opencodeShell,
  write: (filePath, content) => call('write', { filePath, content }),
  doorsill: (tool, input) => [call(`doorsill_${tool}`, input)],
};

const geminiShell = (command: string) => call('run_shell_command', { command });
const gemini: OfflineAgent = {
  configure(home, modelUrl) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    };
    save(join(home, '.gemini', 'settings.json'), JSON.stringify(settings));
    return {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: 'dummy',
      // With no model named, it would first ask one to choose.
      GEMINI_MODEL: 'gemini-2.5-flash',
      GEMINI_CLI_HOME: home,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_TELEMETRY_ENABLED: 'false',
      METADATA_SERVER_DETECTION: 'none',
    };
  },
  logIn(home, key) {
    save(join(home, '.gemini', '.env'), `GEMINI_API_KEY=${key}\n`);
    return { GEMINI_API_KEY: undefined };
  },
  shell: geminiShell,
  unconfinedShell: geminiShell,
  write: (path, content) => call('write_file', { file_path: path, content }),
  doorsill: (tool, input) => [call(`mcp_doorsill_${tool}`, input)],
};

export const offlineAgents = { claude, codex, opencode, gemini };

/** Whatever the agent would send to another host goes to the scripted model, which refuses it. */
export function offlineSettings(agent: OfflineAgent, home: string, modelUrl: string): Settings {
  mkdirSync(home, { recursive: true });
  const proxies = { HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1,localhost' };
  return { HOME: home, NO_BROWSER: 'true', ...proxies, ...agent.configure(home, modelUrl) };
}
