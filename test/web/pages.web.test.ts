import axe from 'axe-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { signInSettings } from '../../src/demo/stand-in-settings.js';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import { flaws, newPage, shown, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { epicSettings } from '../support/epic-scenes.js';
import { showcase } from '../support/showcase.js';
import { longLease, nextTurn, turnScenes } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const browser = await launchChromium();
afterAll(() => browser.close());
const doorsill = await idleDeployment({
  ...longLease,
  ...epicSettings,
  TEMPORAL_UI_URL: 'https://temporal.example.com',
});
await (await doorsill.start('start', signInSettings(doorsill.linear))).logged('Sweep ended');
const { url, admin, linear, github } = doorsill;
const { pages, deliver } = await showcase(doorsill);

const page = await newPage(browser);
await page.addInitScript(axe.source);
const main = page.getByRole('main');
const dialog = page.getByRole('dialog');
const press = (name: string, within = main) => within.getByRole('button', { name, exact: true }).click();

const faults: string[] = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
afterEach(() => {
  if (faults.length > 0) throw new Error(faults.splice(0).join('\n'));
});

async function visit(path: string): Promise<void> {
  await page.setViewportSize(widths.desktop);
  await page.goto(url + path);
  await shown(page);
}

test('the sign-in page has no serious flaw, and takes a pasted link', async () => {
  await visit('/');
  expect(await flaws(page)).toEqual([]);
  await page.getByLabel('One-time link').fill(await admin.makeSignInLink('alice'));
  await press('Continue');
  await page.getByRole('heading', { name: 'Needs you' }).waitFor();
});

test.each(Object.entries(pages))('the %s page has no serious flaw', async (_name, path) => {
  await visit(path);
  expect(await main.innerText()).not.toMatch(/could not be/);
  expect(await flaws(page)).toEqual([]);
});

test("a phone's menu leads to search, and neither has a serious flaw", async () => {
  await page.setViewportSize(widths.phone);
  await press('Menu');
  expect(await flaws(page)).toEqual([]);
  await press('Search', dialog);
  await page.getByRole('option', { name: /Refund partial orders/ }).waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'hidden' });
});

test("a sub-issue's topic leads to its epic's graph, which follows what is done there and in Linear", async () => {
  await visit(pages['sub-issue']);
  await press('What the agent was given with it');
  expect(await page.locator('.notice .folded').innerText()).toMatch(/One-page checkout/);
  expect(await page.getByRole('log').innerText()).not.toContain('<quote-');
  await main.getByRole('link', { name: /^Part of the epic/ }).click();

  const row = (title: string) => main.getByRole('listitem').filter({ has: page.getByRole('heading', { name: title }) });
  const textOf = (title: string) => expect.poll(() => row(title).innerText());
  await textOf('Pay by card').toMatch(/Failed[^]*closed without a merge[^]*Part of[^]*acme\/checkout#\d[^]*\$1\.20/);
  await textOf('Sign the contract').toContain('Outside this epic');
  await textOf('Switch the shop').toMatch(/Blocked\s+Waits for ENG-\d+, ENG-\d+, ENG-\d+$/);
  expect(await main.getByRole('button', { name: /^Go on without it/ }).count()).toBe(2);

  await main.getByLabel('Show').selectOption('blocked');
  await row('Sign the contract').waitFor({ state: 'hidden' });
  await row('Pay by wallet').getByTitle('Sign the contract').press('Enter');
  expect(await page.locator('li:focus').innerText()).toContain('Sign the contract');

  await row('Pay by card')
    .getByRole('button', { name: /^Go on without it/ })
    .press('Enter');
  await press('Go on without it', dialog);
  await textOf('Pay by card').toContain('Left out');
  const issue = (title: string) => linear.issues().find((one) => one.title === title)!;
  await deliver(linear.updateIssue(issue('Write the legal wording'), { state: 'Done' }));
  await textOf('Switch the shop').toMatch(/Waits for ENG-\d+, ENG-\d+\s+After ENG-\d+$/);

  await main.getByRole('link', { name: 'Topic', exact: true }).click();
  await main.getByText('No longer waiting for an answer').waitFor();
  await main.getByRole('button', { name: 'Stop', exact: true }).waitFor();
  await expect.poll(() => page.locator('.topic-usage').innerText()).toContain('$3.60 of $20.00');
  await deliver(linear.updateIssue(issue('One-page checkout'), { state: 'Done' }));
  await page
    .locator('.notice', { hasText: 'The epic has ended' })
    .getByRole('link', { name: 'acme/checkout#1' })
    .waitFor();
  await visit('/epics/ENG-9999');
  await main.getByText('There is no such epic').waitFor();
});

test('a blocked issue says that a message would start it, and Start anyway ends its wait', async () => {
  await visit(pages.blocked);
  await main.getByText('A message from you starts it anyway.').waitFor();
  await press('Start anyway');
  await expect.poll(() => admin.listWaits({ kind: 'blocked' })).toEqual([]);
});

test('an overdue subscription is listed with its agent and its wait', async () => {
  await visit(pages.health);
  const overdue = await page.getByRole('region', { name: 'Overdue subscriptions' }).innerText();
  expect(overdue).toMatch(/acme\/shop#1\s+@storefront has 1 notification waiting, the first from \d+ min ago/);
});

test('Retry all failed does not claim what the server refused', async () => {
  const { work } = await admin.listTrouble();
  const retries = [
    { id: 'one', retried: true },
    { id: 'two', retried: false, reason: 'It has completed.' },
  ];
  await page.route('**/api/v1/trouble', (route) =>
    route.fulfill({ json: { work: retries.map(({ id }) => ({ ...work[0], id })) } }),
  );
  await page.route('**/api/v1/retries', (route) => route.fulfill({ json: { retries } }));
  await visit(pages.health);
  await press('Retry all failed');
  expect(await page.locator('.toast').innerText()).toBe('1 of 2 not retried. It has completed.');
  await page.unrouteAll();
});

test('failed and stuck work goes on past its first page', async () => {
  const { work } = await admin.listTrouble();
  await page.route('**/api/v1/trouble*', (route) => {
    const id = new URL(route.request().url()).searchParams.get('page') ?? 'first';
    return route.fulfill({
      json: { work: [{ ...work[0], id, summary: id }], nextPage: id === 'first' ? 'second' : null },
    });
  });
  await visit(pages.health);
  const trouble = page.getByRole('region', { name: 'Failed and stuck' });
  await press('Show more failed and stuck work');
  await expect.poll(() => trouble.locator('.row-title').allInnerTexts()).toEqual(['first', 'second']);
  expect(await trouble.getByRole('button', { name: 'Show more' }).count()).toBe(0);
  await page.unrouteAll();
});

test('a notification that Doorsill has lost sight of a pull request says so', async () => {
  const [latest] = await admin.listNotifications(pages.topic.split('/').at(-1)!, { limit: 1 });
  const notification = { ...latest!.notification, change: 'update', update: { unreadable: true } };
  await page.route('**/notifications?*', (route) =>
    route.fulfill({ json: { notifications: [{ ...latest, notification }] } }),
  );
  await visit(pages.topic);
  expect(await page.locator('.notification header strong').innerText()).toBe('Can no longer be read');
  await page.unrouteAll();
});

test('a failed delivery shows its cause and its workflow, and Retry runs it again', async () => {
  await visit(pages.health);
  const trouble = page.getByRole('region', { name: 'Failed and stuck' });
  await trouble.getByText('No agent is registered').waitFor();
  expect(await trouble.getByRole('link', { name: 'Temporal' }).getAttribute('href')).toMatch(
    /^https:\/\/temporal.example.com\/namespaces\//,
  );
  await press('Retry', trouble);
  await expect.poll(() => admin.listTopics({ search: 'cookie banner' })).toMatchObject([{ agent: 'storefront' }]);
});

test("an admin adds an agent, is told of a bad name, and sees the agent's token once", async () => {
  await visit(pages.agents);
  await press('Add agent');
  await page.getByLabel('Handle').fill('<b>bold</b>');
  await press('Add agent', dialog);
  await dialog.getByText('A handle is 1 to 64 letters').waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.getByLabel('Handle').fill('docs');
  await press('Add agent', dialog);
  const token = await page.getByRole('textbox', { name: 'Token of @docs' }).inputValue();
  expect(await new DoorsillClient(url, token).me()).toMatchObject({ kind: 'agent', handle: 'docs' });
});

test('markup, scripts, script links and images in anything from outside stay text, and load nothing', async () => {
  const fetched: unknown[] = [];
  const elsewhere = await listenOnLoopback((request, response) => response.end(String(fetched.push(request.url))));
  const markup = `<img src="${elsewhere.url}/tag" onerror="ran=1"><script>ran=1</script>`;
  const text = `${markup}\n\n[press](javascript:ran=1) <javascript:ran=1> [data](data:text/html,x) ![chart](${elsewhere.url}/image) &copy;`;
  const agent = await doorsill.addAgent();
  const issue = await turnScenes(doorsill).issueOwnedBy(agent);
  linear.updateIssue(issue, { title: markup, description: text });
  await deliver(linear.delegate(issue, { by: markup }));
  const { id, topic } = await nextTurn(agent);
  const pull = github.openPullRequest('acme/shop', { title: markup }).pullRequest;
  await agent.useTool('link_pull_request', { repo: pull.repo, number: pull.number }, topic.id);
  await deliver(
    ...github.comment(pull, text),
    ...github.setStatus(pull, { context: markup, state: 'failure', targetUrl: 'javascript:ran=1' }),
  );
  await agent.useTool('ask', { questions: [{ text, options: [markup] }] }, topic.id);
  await agent.postMessage(topic.id, `${'>'.repeat(3000)} deep`);
  await agent.appendToLog(id, [
    { key: 'plan', kind: 'plan', steps: [{ content: markup, status: 'pending' }] },
    { key: 'say', kind: 'narration', text },
    {
      key: 'tool',
      kind: 'tool_call',
      title: markup,
      status: 'failed',
      output: text,
      diffs: [{ path: markup, newText: text }],
    },
  ]);

  await page.context().clearCookies();
  await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink('bob')).hash}`);
  await visit(`/topics/${topic.id}`);
  const places = [
    'h1',
    '.topic-link[aria-current]',
    '.message header',
    '.prompt',
    '.notification .markdown',
    '.notification .line',
    '.options',
    '.artifact-title',
    '.plan',
    '.diff',
    '.step .code',
  ];
  await page.locator('.message .code', { hasText: '>>> deep' }).waitFor();
  for (const place of places) await page.locator(place, { hasText: markup }).first().waitFor();
  const links = await page
    .locator('#app a')
    .evaluateAll((all) => all.map((link) => (link as HTMLAnchorElement).protocol));
  expect([...new Set(links)].sort()).toEqual(['http:', 'https:']);
  expect(await page.locator('main img, main script').count()).toBe(0);
  expect(await page.getByRole('link', { name: 'chart' }).count()).toBe(4);
  await elsewhere.close();
  expect([fetched, await page.evaluate('globalThis.ran')]).toEqual([[], undefined]);
});

test('the policy itself stops a page from being given markup', async () => {
  await expect(page.evaluate(`document.body.innerHTML = '<b>bold</b>'`)).rejects.toThrow(/TrustedHTML/);
  await expect.poll(() => faults).toHaveLength(1);
  faults.length = 0;
});
