import { realpath } from 'node:fs/promises';
import { delimiter } from 'node:path';
import which from 'which';

/** Every executable of that name in the directories, in their order, with links followed and no repeats. */
export async function findPrograms(name: string, directories: string[]): Promise<string[]> {
  const path = directories.filter(Boolean).join(delimiter);
  // Given no path, `which` would search this process's own.
  const found = path ? await which(name, { path, all: true, nothrow: true }) : null;
  return [...new Set(await Promise.all((found ?? []).map((program) => realpath(program))))];
}

export function pathDirectories(env: NodeJS.ProcessEnv): string[] {
  return env.PATH?.split(delimiter) ?? [];
}

/** Homebrew's own variable if it is set, else where it installs on Apple silicon, Intel Macs and Linux. */
export function homebrewPrefixes(env: NodeJS.ProcessEnv): string[] {
  return env.HOMEBREW_PREFIX ? [env.HOMEBREW_PREFIX] : ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'];
}
