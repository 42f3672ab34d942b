import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

export const widths = { desktop: { width: 1440, height: 900 }, phone: { width: 390, height: 800 } };

/** A browser of a person's own, with no cookie yet. */
export async function newPage(browser: Browser, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({
    viewport: widths.desktop,
    reducedMotion: 'reduce',
    locale: 'en-US',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  return context.newPage();
}

export async function signInBy(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await page.getByRole('heading', { name: 'Needs you' }).waitFor();
}

/** Resolves when the page shows a heading, and has nothing left to load. */
export async function shown(page: Page): Promise<void> {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.loading'));
  await page.evaluate(() => document.fonts.ready);
}
