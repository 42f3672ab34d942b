// Turns an agent's short name into the shell command that runs it.
import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { install, type InstallOptions } from '../local/install.js';
import { createProgramCache, programCache } from '../local/program-cache.js';
import { OperatorError } from '../platform/operator-error.js';
import { knownAgents } from '../runner/agents/index.js';
import type { Release } from '../runner/agents/known-agent.js';
import { shortNames } from '../runner/options.js';
import { shellWord } from '../runner/text.js';

/** Installs the agent's tested release first, if need be. Anything but a short name is a command already. */
export async function acpCommand(given: string, options: InstallOptions): Promise<string> {
  const name = shortNames.find((one) => one === given);
  if (!name) return given;
  const { program, arguments: rest, release } = knownAgents[name];
  const onPath = await which(program, { path: options.env.PATH || '/dev/null', nothrow: true });
  if (!release || (onPath && release.yieldsToPath)) return [program, ...rest].join(' ');

  await requireNode(name, release, options.env);
  const inRelease = join('node_modules', '.bin', program);
  // The cache names a release by a link, which a sandbox hides.
  const folder = realpathSync(await installRelease(name, release, inRelease, options));
  return [`exec ${shellWord(join(folder, inRelease))}`, ...rest].join(' ');
}

/** The agent runs on the Node that is on PATH, which need not be ours. */
async function requireNode(name: string, { node: needed }: Release, env: NodeJS.ProcessEnv): Promise<void> {
  const found = await promisify(execFile)('node', ['--version'], { env }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
  if (found && Number.parseInt(found.slice(1), 10) >= needed) return;
  throw new OperatorError(
    `The agent ${name} needs Node ${needed} or later, and PATH has ${found ?? 'none'}. ` +
      'Put a newer Node first on PATH, and run this again.',
  );
}

async function installRelease(
  name: string,
  release: Release,
  program: string,
  options: InstallOptions,
): Promise<string> {
  const path = join(programCache(options.cacheDir), `${name}-${release.version}`);
  if (existsSync(join(path, program))) return path;
  const spec = `${release.package}@${release.version}`;
  // No package's scripts run, but for the one that the agent cannot do without.
  const script =
    'npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel error "$2" && ' +
    '{ [ -z "$4" ] || node "$1/node_modules/$3/$4"; }';
  await createProgramCache(options.cacheDir);
  await install(options, {
    path,
    program,
    description: `${spec} with npm`,
    advice: 'Check that npm can reach its registry, or install the agent yourself and give --acp its command.',
    command: (prefix) => ['/bin/sh', '-c', script, 'sh', prefix, spec, release.package, release.installScript ?? ''],
  });
  return path;
}
