// The programs that a sandbox must show, since version managers and npm put them in the home directory.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../options.js';

/** Roughly as the shell splits it. */
export function wordsOf(command: string): string[] {
  return Array.from(
    command.matchAll(/'([^']*)'|"([^"]*)"|([^\s'";&|<>()]+)/g),
    (match) => match[1] ?? match[2] ?? match[3] ?? '',
  );
}

/** A relative folder would be one that the agent can write, and a link in a hidden place is hidden with it. */
export function searchPathOf({ PATH = '' }: Environment): string {
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(folder));
  return [...new Set(folders.map((folder) => realpathSync(folder)))].join(delimiter);
}

/** The folders on PATH with their libraries, and each program or script that a command names, with its packages. */
export function programsIn(commands: string[], searchPath: string): string[] {
  const onPath = searchPath.split(delimiter).filter(isAbsolute);
  const libraries = onPath.flatMap((folder) =>
    basename(folder) === 'bin' ? ['lib', 'libexec'].map((name) => join(dirname(folder), name)) : [],
  );
  const files = commands
    .flatMap(wordsOf)
    .flatMap((word) =>
      isAbsolute(word) ? word : /^[\w.+-]+$/.test(word) ? onPath.map((folder) => join(folder, word)) : [],
    )
    .filter((path) => isProgram(path));
  const packages = files
    .flatMap((file) => [file, realpathSync(file)])
    .map((file) => file.replace(/(?<=\/node_modules)\/.*/, ''));
  return [...new Set([...onPath, ...libraries, ...packages].filter((path) => existsSync(path)))];
}

/** Any other file that a command names may be a key. */
function isProgram(path: string): boolean {
  const file = existsSync(path) ? statSync(path) : undefined;
  return file?.isFile() === true && ((file.mode & 0o111) !== 0 || /\.([cm]?[jt]s|py|rb|sh|jar)$/.test(path));
}
