import type axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page, ViewportSize } from 'playwright-core';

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
 * What axe finds serious, and anything wider than the window, in both themes: at a desk's width, then at a phone's.
 * The page needs axe's source as an init script.
 */
export async function flaws(page: Page): Promise<string[]> {
  const found = await flawsInBothThemes(page, widths.desktop);
  found.push(...(await flawsInBothThemes(page, widths.phone)));
  // On a phone, a topic's open side panel hides its conversation.
  if ((await page.locator('.panel').count()) > 0) {
    const showPanel = (isShown: boolean) =>
      page.evaluate((isShown) => {
        document.querySelector('.topic')!.setAttribute('data-panel', String(isShown));
        document.querySelector<HTMLElement>('.panel')!.style.display = isShown ? '' : 'none';
      }, isShown);
    await showPanel(false);
    found.push(...(await flawsInBothThemes(page, widths.phone)));
    await showPanel(true);
  }
  return found;
}

/** A theme changes only colours, so the second needs only the rules about those. */
async function flawsInBothThemes(page: Page, size: ViewportSize): Promise<string[]> {
  await page.setViewportSize(size);
  const found: string[] = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const inPage = await page.evaluate(
      findFlaws,
      colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined,
    );
    found.push(...inPage.map((flaw) => `${colorScheme}, ${size.width} px: ${flaw}`));
  }
  return found;
}

/** Runs in the page. */
async function findFlaws(runOnly: string[] | undefined): Promise<string[]> {
  await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
  const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run({
    ...(runOnly && { runOnly }),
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
}
