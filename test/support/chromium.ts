import { type Browser, chromium } from 'playwright-core';
import { installIfMissing, onPath } from './apt.js';

const find = () =>
  process.env.CHROMIUM_PATH ||
  ['chromium', 'chromium-browser', 'google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome']
    .map(onPath)
    .find(Boolean);

/** The machine's own Chromium. Root on Debian gets it installed, and anyone else is told how. */
export async function launchChromium(): Promise<Browser> {
  await installIfMissing(find, 'chromium', 'fonts-dejavu-core');
  const executablePath = find();
  if (!executablePath) {
    throw new Error('This needs Chromium. Install it, as with `sudo apt-get install chromium`, or set CHROMIUM_PATH.');
  }
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
