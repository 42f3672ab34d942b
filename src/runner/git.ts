import { execFile } from 'node:child_process';
import type { Environment } from './options.js';

/** Runs git with no shell, and resolves with what it printed. */
export type Git = (directory: string, words: string[], signal?: AbortSignal) => Promise<string>;

export function gitWith(environment: Environment): Git {
  // Nobody is there to type a password.
  const env = { ...environment, GIT_TERMINAL_PROMPT: '0' };
  return (directory, words, signal) =>
    new Promise((resolve, reject) => {
      const options = { env, signal, timeout: 600_000, maxBuffer: 16 * 1024 * 1024 };
      execFile('git', ['-C', directory, ...words], options, (error, stdout, stderr) => {
        if (error) reject(new Error(`git ${words[0]} failed: ${stderr.trim() || error.message.trim()}`));
        else resolve(stdout.trim());
      });
    });
}
