import { readFile } from 'node:fs/promises';
import type { Browser } from 'playwright-core';
import { operationsTabs } from '../../src/web/operations/tabs.js';
import { newPage, shown, signInBy } from '../../test/support/browsing.js';
import type { Scene } from './scene.js';

/** An address for each route of the web app. */
async function addresses({ busy, longTopicId, deliveryId, person }: Scene): Promise<Record<string, string>> {
  const [old] = await person.listTopics({ name: 'OLD-100401' });
  const known: Record<string, string> = {
    '/channels/:id': `/channels/${busy.homeChannelId}`,
    '/channels/:channel/topics/:id': `/channels/${old!.channelId}/topics/${old!.id}`,
    '/topics/:id': `/topics/${longTopicId}`,
    '/epics/:issue': '/epics/OLD-100410',
    '/operations/deliveries/:id': `/operations/deliveries/${deliveryId}`,
  };
  const app = await readFile(new URL('../../src/web/app.tsx', import.meta.url), 'utf8');
  const paths = [...app.matchAll(/<Route path="([^"*]+)"/g)].map(([, path]) => path!);
  return Object.fromEntries(
    [...paths, ...Object.keys(operationsTabs), ...Object.keys(known)].map((path) => {
      if (path.includes(':') && !known[path]) throw new Error(`Give ${path} an address in bench/age/pages.ts.`);
      return [path, known[path] ?? path];
    }),
  );
}

/** Opens each page in a browser. Returns, for each, a way to make the requests that it made again, all at once. */
export async function recordPages(browser: Browser, scene: Scene): Promise<Record<string, () => Promise<unknown>>> {
  const { url, admin } = scene.deployment;
  const page = await newPage(browser);
  await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink(scene.person.handle)).hash}`);
  const headers = { Authorization: `Bearer ${scene.person.token}` };
  const replays: Record<string, () => Promise<unknown>> = {};
  for (const [name, address] of Object.entries(await addresses(scene))) {
    await page.goto(`${url}${address}`);
    await shown(page);
    const loaded = await page.evaluate<string[]>(`performance.getEntriesByType('resource').map(({ name }) => name)`);
    const requests = [...new Set(loaded)].filter((one) => one.includes('/api/v1/') && !one.endsWith('/changes'));
    replays[name] = () => Promise.all(requests.map(async (one) => (await fetch(one, { headers })).text()));
  }
  await page.close();
  return replays;
}
