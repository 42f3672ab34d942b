import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { loadConfig } from '../../src/platform/settings/config.js';
import type { Settings } from '../support/program.js';

const version = '0.72';

/** One part of what the model answers. */
export type Part = { text: string; thought?: true } | { functionCall: { name: string; args: object } };

export const call = (name: string, args: object): Part => ({ functionCall: { name, args } });

/** Installs Gemini CLI in the user's cache, once. Returns the directory of its command. */
export function installGemini(): string {
  const prefix = join(loadConfig({}).cacheDir, `gemini-cli-${version}`);
  const bin = join(prefix, 'node_modules', '.bin');
  if (!existsSync(join(bin, 'gemini'))) {
    const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, `@google/gemini-cli@${version}`], { stdio: 'inherit' });
  }
  return bin;
}

/** Gemini CLI with a home of its own, and recorded replies for a model. Without these settings it calls Google. */
export function offlineGemini(bin: string, directory: string) {
  const home = join(directory, 'home');
  const replies = join(directory, 'replies.jsonl');
  mkdirSync(join(home, '.gemini'), { recursive: true });
  writeFileSync(
    join(home, '.gemini', 'settings.json'),
    JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  );

  const settings: Settings = {
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    HOME: home,
    GEMINI_CLI_HOME: home,
    GEMINI_API_KEY: 'dummy',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    NO_BROWSER: 'true',
    GEMINI_TELEMETRY_ENABLED: 'false',
    METADATA_SERVER_DETECTION: 'none',
  };

  return {
    settings,
    // With no model named, a call to choose one would use up the first reply.
    flags: ['--cwd', directory, '--acp', `gemini --acp -m gemini-2.5-flash --fake-responses '${replies}'`],

    /** One list of parts for each model call of the next process to start. */
    willAnswer(...calls: Part[][]): void {
      const lines = calls.map((parts) => ({
        method: 'generateContentStream',
        response: [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }],
      }));
      writeFileSync(replies, lines.map((line) => JSON.stringify(line)).join('\n'));
    },

    /** Gemini's own records of its conversations. */
    chats: (): string[] =>
      readdirSync(home, { recursive: true, encoding: 'utf8' })
        .filter((path) => /chats\/session-.*\.jsonl?$/.test(path))
        .map((path) => readFileSync(join(home, path), 'utf8')),
  };
}
