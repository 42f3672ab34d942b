// What the agent's kind needs in a sandbox: its variables, its model's hosts, and its login and settings.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withoutSecrets } from '../agent-environment.js';
import { knownAgents } from '../agents/index.js';
import type { Environment } from '../options.js';
import { hostOf } from './hosts.js';
import { wordsOf } from './programs.js';

/** A file or folder of the user's that the agent's home gets a copy of. */
export interface HomeFile {
  source: string;
  inHome: string;
  isLogin?: boolean;
  /** Only these keys of its JSON. */
  keys?: string[];
}

export interface Needs {
  variables: Environment;
  hosts: string[];
  files: HomeFile[];
}

/** By the program that the command runs. Any other command needs nothing, and its operator lists what it may have. */
export function needsOf(command: string, environment: Environment, home: string): Needs {
  const words = wordsOf(command).map((word) => word.replace(/(?<=.)@[^/]*$/, ''));
  const [, { inSandbox } = { inSandbox: undefined }] =
    Object.entries(knownAgents).find(([name, { program, release }]) =>
      words.some((word) => [name, program].includes(basename(word)) || word === release?.package),
    ) ?? [];
  if (!inSandbox) return { variables: {}, hosts: [], files: [] };

  const files = inSandbox.files.map(({ path, under = '', movedBy, ...rest }): HomeFile => ({
    source: join((movedBy && environment[movedBy]) || join(home, under), path),
    inHome: join(under, path),
    ...rest,
  }));
  const given = Object.entries(withoutSecrets(environment));
  const isUsual = (name: string): boolean =>
    inSandbox.variables.test(name) && !inSandbox.files.some(({ movedBy }) => movedBy === name);

  // A provider of the user's own is named in the agent's settings, with the variable that has its key.
  const settings = [
    ...given.filter(([name]) => isUsual(name)).map(([name, value]) => `${name}=${value}`),
    ...files.filter(isSettings).map(({ source }) => readFileSync(source, 'utf8')),
  ]
    .join('\n')
    .replace(/^\s*(#|\/\/).*/gm, '');
  const named = Array.from(settings.matchAll(/(?:\benv_key\s*=\s*["']|\{env:)(\w+)/g), ([, name]) => name);
  const urls = Array.from(settings.matchAll(/base_?url["']?\s*[:=]\s*["']?([^\s"']+)/gi), ([, url = '']) => url);
  return {
    variables: Object.fromEntries(given.filter(([name]) => isUsual(name) || named.includes(name))),
    hosts: [...inSandbox.hosts.map((host) => `${host}:443`), ...urls.flatMap((url) => hostOf(url) ?? [])],
    files,
  };
}

function isSettings({ source, isLogin, keys }: HomeFile): boolean {
  return (
    !isLogin && !keys && /\.(jsonc?|toml|yaml|env)$/.test(source) && existsSync(source) && statSync(source).isFile()
  );
}
