import type { Page } from 'playwright-core';
import { newPage, scriptBytes, signInBy } from '../../test/support/browsing.js';
import { launchChromium } from '../../test/support/chromium.js';
import type { Deployment } from '../../test/support/deployment.js';
import { median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';

const text = 'The export **times out** on large accounts, in `export.ts`.\n\n```ts\nconst rows = await db.all();\n```';

async function topicOf({ db, url }: Deployment, messages: number): Promise<string> {
  const { rows } = await db.query(
    `WITH topic AS (INSERT INTO topics (channel_id, name) SELECT id, $1::int || ' messages' FROM channels LIMIT 1 RETURNING id),
       said AS (
         INSERT INTO messages (topic_id, author_id, client_request_id, text, source_at)
         SELECT topic.id, agents.id, $1 || '/' || n, $2, now() FROM topic, agents, generate_series(1, $1) n)
     SELECT id FROM topic`,
    [messages, text],
  );
  return `${url}/topics/${rows[0].id}`;
}

/** On the page's own clock: from the start of the navigation to the frame after the one that has the messages. */
async function timeOpening(page: Page, url: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  await page.waitForFunction(() => document.querySelector('.message'));
  return page.evaluate<number>('new Promise((done) => requestAnimationFrame(() => done(performance.now())))');
}

export const web: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { admin, url, db } = deployment;
  await deployment.addAgent();
  await admin.addUser({ handle: 'reader' });
  const [short, long] = [await topicOf(deployment, 100), await topicOf(deployment, 10_000)];
  await db.query('VACUUM ANALYZE');

  const browser = await launchChromium();
  try {
    const page = await newPage(browser);
    await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink('reader')).hash}`);
    // The heaviest first page: a topic with code, which also fetches the highlighter.
    await page.goto(short);
    await page.waitForSelector('.hljs-keyword');
    const bytes = await scriptBytes(page);

    const samples = await interleave(
      { warmUp: 3, rounds: 20 },
      { short: () => timeOpening(page, short), long: () => timeOpening(page, long) },
    );
    return [
      {
        name: 'Web: opening a topic of 10,000 messages',
        value: median(samples.long),
        unit: 'ms',
        reference: { name: 'one of 100', value: median(samples.short) },
        goal: { atMost: 1.5 },
      },
      {
        name: 'Web: compressed script on the first page',
        value: bytes / 1000,
        unit: 'KB',
        goal: { atMost: 250 },
      },
    ];
  } finally {
    await browser.close();
  }
};
