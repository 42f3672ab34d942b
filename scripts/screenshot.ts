// Usage: npm run screenshot [-- DIRECTORY]
// Makes docs/screenshot.png. With a directory, it saves every page there instead, in both themes and at both widths.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { signInSettings } from '../src/demo/stand-in-settings.js';
import { packageFile } from '../src/platform/package-file.js';
import { newPage, shown, signInBy, widths } from '../test/support/browsing.js';
import { launchChromium } from '../test/support/chromium.js';
import { Deployment } from '../test/support/deployment.js';
import { startServices } from '../test/support/services.js';
import { epicSettings } from '../test/support/epic-scenes.js';
import { showcase } from '../test/support/showcase.js';
import { longLease } from '../test/support/turn-scenes.js';

const [directory] = process.argv.slice(2);
const browser = await launchChromium();
const services = await startServices();
const doorsill = await Deployment.create(services, {
  ...longLease,
  ...epicSettings,
  TEMPORAL_UI_URL: 'https://temporal.example.com',
});
try {
  await (await doorsill.start('start', signInSettings(doorsill.linear))).logged('Sweep ended');
  const { pages } = await showcase(doorsill);
  const page = await newPage(browser, { deviceScaleFactor: directory ? 1 : 1.5 });
  await page.goto(doorsill.url);
  if (directory) await saveInEachLook(page, join(directory, 'sign-in'));
  await signInBy(page, `${doorsill.url}/sign-in${new URL(await doorsill.admin.makeSignInLink('alice')).hash}`);

  for (const [name, path] of directory ? Object.entries(pages) : []) {
    await page.goto(doorsill.url + path);
    await saveInEachLook(page, join(directory!, name));
  }
  if (!directory) {
    await page.goto(doorsill.url + pages.topic);
    for (const part of ['.hljs-keyword', '.diff', '.artifact', '.notification']) await page.waitForSelector(part);
    await page.waitForSelector('.topic-link[aria-current]:not(.unread)');
    await shown(page);
    await page.screenshot({ path: packageFile('docs/screenshot.png') });
  }
} finally {
  await Promise.all([browser.close(), doorsill.close()]);
  await services.stop();
}

async function saveInEachLook(page: Page, stem: string): Promise<void> {
  for (const [width, size] of Object.entries(widths)) {
    await page.setViewportSize(size);
    await page.reload();
    await shown(page);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${stem}-${width}-${colorScheme}.png`, animations: 'disabled' });
    }
  }
}
