import type axe from 'axe-core';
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

/** The compressed size of all the script that the page has fetched. */
export function scriptBytes(page: Page): Promise<number> {
  return page.evaluate(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.endsWith('.js')).reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)`);
}

/**
 * What axe finds serious, and anything wider than the window: light at a desk's width, then dark at a phone's.
 * The page needs axe's source as an init script.
 */
export async function flaws(page: Page): Promise<string[]> {
  const found: string[] = [];
  for (const [colorScheme, size] of [
    ['light', widths.desktop],
    ['dark', widths.phone],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const inPage = await page.evaluate(async () => {
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
      const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ['violations'],
        preload: false,
      });
      const wide = [...document.querySelectorAll('html, .page, .thread, .panel, .bar')].filter(
        (part) => part.scrollWidth > part.clientWidth,
      );
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))
        .concat(wide.map(({ className }) => `too wide: ${className}`));
    });
    found.push(...inPage);
  }
  return found;
}
