import { findPrograms, pathDirectories } from './find-programs.js';
import { isRoot } from './postgres-account.js';

/** The one command that installs Postgres here: of a given major version, where the package manager has a choice. */
export async function postgresInstallCommand(env: NodeJS.ProcessEnv, major?: number): Promise<string> {
  if (process.platform === 'darwin') return `brew install postgresql@${major ?? 18}`;
  const commands = {
    'apt-get': `install postgresql${major ? `-${major}` : ''}`,
    dnf: `install postgresql${major ?? ''}-server`,
    zypper: `install postgresql${major ?? ''}-server`,
    apk: `add postgresql${major ?? ''}`,
    pacman: '-S postgresql',
  };
  for (const [manager, args] of Object.entries(commands)) {
    const found = await findPrograms(manager, [...pathDirectories(env), '/usr/bin', '/sbin']);
    if (found.length > 0) return `${isRoot() ? '' : 'sudo '}${manager} ${args}`;
  }
  return `brew install postgresql@${major ?? 18}`;
}
