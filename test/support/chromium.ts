import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';
import which from 'which';
import { tryLock } from '../../src/local/process-lock.js';

const onPath = (name: string) => which.sync(name, { nothrow: true });
const find = () =>
  process.env.CHROMIUM_PATH ||
  ['chromium', 'chromium-browser', 'google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome']
    .map(onPath)
    .find(Boolean);

/** The machine's own Chromium. Root on Debian gets it installed, and anyone else is told how. */
export async function launchChromium(): Promise<Browser> {
  const canInstall = process.getuid?.() === 0 && onPath('apt-get');
  if (canInstall) await installIfMissing();
  const executablePath = find();
  if (!executablePath) {
    throw new Error('This needs Chromium. Install it, as with `sudo apt-get install chromium`, or set CHROMIUM_PATH.');
  }
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Under a lock, so that no test file takes another's half-finished installation for a browser. */
async function installIfMissing(): Promise<void> {
  const path = join(tmpdir(), 'doorsill-chromium-lock');
  let lock = await tryLock(path);
  while ('heldBy' in lock) lock = await setTimeout(200).then(() => tryLock(path));
  try {
    if (find()) return;
    console.error('Installing Chromium with apt-get. This happens once.');
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: Infinity };
    const apt = (...words: string[]) =>
      execFileSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...words], options);
    apt('update');
    apt('install', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  } finally {
    await lock.release();
  }
}
