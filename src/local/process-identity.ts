import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { ifMissing } from './error-code.js';

/**
 * Names a running process as `<pid>.<when it started>`, or gives `undefined` if there is none.
 * A pid alone is reused, soonest after a reboot or in a container; this name is not.
 */
export function identify(pid: number): string | undefined {
  const started = process.platform === 'linux' ? startInProc(pid) : startInPs(pid);
  return started && `${pid}.${started.replaceAll(/\W/g, '')}`;
}

export function pidOf(identity: string): number {
  return Number.parseInt(identity, 10);
}

export function isRunning(identity: string): boolean {
  return identify(pidOf(identity)) === identity;
}

/** Small Linux images have no `ps`. */
function startInProc(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, threads, ticksSinceBoot] = [fields[0], fields[17], fields[19]];
    // A zombie holds no ports or files once its last thread has gone, and may never be reaped in a container.
    if (state === 'Z' && Number(threads) <= 1) return undefined;
    return `${ticksSinceBoot}_${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')}`;
  } catch (error) {
    return ifMissing(error);
  }
}

function startInPs(pid: number): string | undefined {
  const { stdout, error } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  if (error) throw error;
  return /^[^Z\s]\S*\s+(.+)/.exec(stdout.trim())?.[1];
}
