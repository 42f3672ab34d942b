import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from '../options.js';
import { signalGroup } from '../process-group.js';
import { messageOf, RunnerError } from '../runner-error.js';
import { unlessAborted, waitAtMost } from '../scope.js';

/** Runs git with no shell, and resolves with what it printed. */
export type Git = (directory: string, words: string[]) => Promise<string>;

const graceMs = 1000;

/** When `signal` aborts, git is ended with its hooks and helpers. What it says on the way goes to `onStderr`. */
export function gitWith(environment: Environment, signal: AbortSignal, onStderr?: (text: string) => void): Git {
  // Nobody is there to type a password, and a mere look must not take a lock that the agent's git needs.
  const env = { ...environment, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };
  return async (directory, words) => {
    signal.throwIfAborted();
    const child = spawn('git', ['-C', directory, ...words], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-2000);
      onStderr?.(withoutPasswords(text));
    });
    const [exited, closed] = [once(child, 'exit'), once(child, 'close').catch(() => undefined)];
    try {
      const [code] = await unlessAborted(exited, signal);
      // A hook can leave something running that holds the pipes open.
      await waitAtMost(graceMs, closed);
      if (code === 0) return stdout.trimEnd();
    } catch (error) {
      if (!signal.aborted) throw new RunnerError(`Cannot run git. Install it. (${messageOf(error)})`);
      // TERM first, so that git removes its locks.
      signalGroup(child.pid, 'SIGTERM');
      await waitAtMost(graceMs, closed);
      signalGroup(child.pid, 'SIGKILL');
      throw error;
    } finally {
      child.stdout.destroy();
      child.stderr.destroy();
    }
    throw gitFailure(words, stderr);
  };
}

export function gitFailure(words: string[], stderr: string): GitFailure {
  const command = words.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith('-'));
  return new GitFailure(`git ${command} failed: ${withoutPasswords(stderr.trim())}`);
}

/** Git ran, and said no. */
export class GitFailure extends Error {}

/** For `catch`: git's own failure gives `fallback`, and a stop still ends the work. */
export function ifGitFails<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof GitFailure) return fallback;
    throw error;
  };
}

/** Resolves with git's reason if it fails, and with nothing if it does not. */
export function whyNot(work: Promise<unknown>): Promise<string | undefined> {
  return work.then(
    () => undefined,
    (error: unknown) => ifGitFails(messageOf(error))(error),
  );
}

function withoutPasswords(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/@]+@/g, '');
}
