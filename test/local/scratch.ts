import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { onTestFinished } from 'vitest';
import { removeDataDir } from '../../src/local/data-dir.js';
import type { LocalOptions } from '../../src/local/local-service.js';
import { scratchFolder } from '../support/scratch-folder.js';

export const userCache: string = envPaths('doorsill', { suffix: '' }).cache;

export interface Scratch extends LocalOptions {
  /** A directory that only its owner can enter, with the data directory, not yet created, inside. */
  root: string;
  reported: string[];
}

/** Options for the real programs. Whatever they start or store is removed when the test ends. */
export function scratch(): Scratch {
  const root = scratchFolder();
  const dataDir = join(root, 'data');
  onTestFinished(() => removeDataDir(dataDir));
  const reported: string[] = [];
  return { root, dataDir, cacheDir: userCache, env: process.env, reported, report: (line) => reported.push(line) };
}

/** Options for a machine with an empty cache, and nothing on PATH but what the test puts in `<root>/bin`. */
export function bareMachine(): Scratch {
  const options = scratch();
  const { root } = options;
  return { ...options, cacheDir: join(root, 'cache'), env: { PATH: join(root, 'bin'), HOMEBREW_PREFIX: root } };
}

export function writeScript(path: string, body: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
  return path;
}

/** Waits for a service to start, and stops it when the test ends. */
export async function running<Service extends { stop(): Promise<void> }>(starting: Promise<Service>): Promise<Service> {
  const service = await starting;
  onTestFinished(() => service.stop());
  return service;
}
