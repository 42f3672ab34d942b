import axe from 'axe-core';
import { Webhook } from 'standardwebhooks';
import { afterAll, expect, test } from 'vitest';
import { raiseAlert } from '../../src/platform/raise-alert.js';
import { flaws, newPage, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { peopleScenes } from '../support/people.js';
import { startReceiver } from '../support/receiver.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const [browser, receiver] = [await launchChromium(), await startReceiver()];
afterAll(() => Promise.all([browser.close(), receiver.close()]));
const doorsill = await sharedDeployment(longLease);
const { url, admin } = doorsill;
const lead = await doorsill.addAgent('lead');
const { addUser, atWork } = await peopleScenes(doorsill);

const page = await newPage(browser);
await page.clock.install();
await page.addInitScript(axe.source);
// A headless browser shows no notification, and its tabs are never hidden.
await page.addInitScript(`
  window.shown = [];
  window.Notification = class extends EventTarget {
    static permission = 'default';
    static requestPermission = async () => (Notification.permission = 'granted');
    constructor(title, { body }) { super(); shown.push(Object.assign(this, { title, body })); }
    close() {}
  };
  window.setHidden = (hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    Object.defineProperty(document, 'visibilityState', { value: hidden ? 'hidden' : 'visible', configurable: true });
    document.hasFocus = () => !hidden;
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  };
`);
await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink((await addUser(true)).handle)).hash}`);
const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
const press = (name: string, within = main) => within.getByRole('button', { name, exact: true }).click();

test('an admin adds a webhook, sees why it fails, tests it and removes it', async () => {
  await page.goto(`${url}/operations/notices`);
  await press('Add destination');
  await dialog.getByLabel('Kind').selectOption('webhook');
  await dialog.getByLabel('URL').fill(receiver.url);
  await dialog.getByLabel('Name').fill('<b>Pager</b>');
  await press('Add destination', dialog);
  const secret = await page.getByRole('textbox', { name: 'Signing secret' }).inputValue();
  await press('Close', dialog);

  receiver.answers.push([401]);
  await press('Send a test');
  await main.getByText(/Began to fail .* It answered HTTP 401\./).waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
  await press('Send a test');
  await main.getByRole('img', { name: 'Working' }).waitFor();
  const { body, headers } = receiver.requests[1];
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'notice.test' });
  expect(await page.content()).not.toContain(receiver.url);

  await press('Remove');
  await dialog.getByText('Remove <b>Pager</b>?').waitFor();
  await press('Remove', dialog);
  await main.getByText('Add a Slack channel or a webhook').waitFor();
});

test('the title counts what is needed, and a hidden tab tells of each burst once and leads to its place', async () => {
  async function ask(text: string): Promise<string> {
    const { topicId, turn } = await atWork(lead);
    await lead.useTool('ask', { questions: [{ text }] }, topicId);
    await lead.completeTurn(turn.id);
    return topicId;
  }
  /** Lets the hidden tab look again, and then wait out the rest of a burst. */
  async function shownAt(count: number): Promise<string[]> {
    await page.clock.runFor(20_000);
    await expect.poll(() => page.title()).toBe(`(${count}) Account · Doorsill`);
    await page.clock.runFor(2000);
    return page.evaluate('shown.map(({ title, body }) => `${title} | ${body}`)');
  }

  await page.goto(`${url}/account`);
  await press('on');
  await main.getByRole('button', { name: 'on', exact: true, pressed: true }).waitFor();
  await ask('Seen on the page?');
  expect(await shownAt(1)).toEqual([]);

  await page.evaluate('setHidden(true)');
  const topicId = await ask('Ship <b>it</b>?');
  expect(await shownAt(2)).toEqual([expect.stringMatching(/^lead has a question \| Work \w+: Ship <b>it<\/b>\?$/)]);
  for (const id of ['disk', 'memory']) await raiseAlert(doorsill.db, { id, message: `No ${id}.`, remedy: 'Buy it.' });
  expect((await shownAt(4)).slice(1)).toEqual(['2 things need you: 2 alerts | No disk.\nNo memory.']);

  await page.evaluate(`setHidden(false), shown[0].dispatchEvent(new Event('click'))`);
  await page.waitForURL(`**/topics/${topicId}`);
  await page.getByRole('link', { name: 'Needs you 4' }).click();
  await main.getByRole('region', { name: 'Long waits and alerts' }).getByText('No memory.').waitFor();
});
