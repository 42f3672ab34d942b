import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import which from 'which';
import { tryLock } from '../../src/local/process-lock.js';

export const onPath = (name: string) => which.sync(name, { nothrow: true });

/** Only for root on Debian. Under a lock, so that no test file takes another's half-finished installation for a program. */
export async function installIfMissing(isThere: () => unknown, ...packages: string[]): Promise<void> {
  if (process.getuid?.() !== 0 || !onPath('apt-get')) return;
  const path = join(tmpdir(), 'doorsill-apt-lock');
  let lock = await tryLock(path);
  while ('heldBy' in lock) lock = await setTimeout(200).then(() => tryLock(path));
  try {
    if (isThere()) return;
    console.error(`Installing ${packages[0]} with apt-get. This happens once.`);
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: Infinity };
    const apt = (...words: string[]) =>
      execFileSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...words], options);
    apt('update');
    apt('install', '--no-install-recommends', ...packages);
  } finally {
    await lock.release();
  }
}

export function installSandboxPrograms(): Promise<void> {
  const isThere = () => ['bwrap', 'socat', 'rg', 'git-lfs'].every(onPath);
  return installIfMissing(isThere, 'bubblewrap', 'socat', 'ripgrep', 'git-lfs');
}
