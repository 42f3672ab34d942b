import { basename } from 'node:path';
import which from 'which';
import type { Installation } from './install.js';

/** How to install a conda-forge package with the first installer on PATH, or `undefined` if there is none. */
export async function condaInstallation(
  env: NodeJS.ProcessEnv,
  spec: string,
): Promise<Pick<Installation, 'description' | 'command'> | undefined> {
  const installer = await findInstaller(env);
  if (!installer) return undefined;
  return {
    description: `conda-forge's ${spec} with ${basename(installer)}`,
    command: (prefix) => [installer, 'create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec],
  };
}

async function findInstaller(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  // Their shell set-up defines a function and one of these variables, and may leave the program off PATH.
  for (const name of ['micromamba', env.MAMBA_EXE, 'mamba', 'conda', env.CONDA_EXE]) {
    const found = name && (await which(name, { path: env.PATH || '/dev/null', nothrow: true }));
    if (found) return found;
  }
  return undefined;
}
