// What every page has in common, and the admin's pages. The browser reaches Doorsill through a proxy, and Doorsill
// reaches Temporal through a link that can stall.
import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import { afterAll, afterEach, describe, expect, inject, onTestFinished, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { linearSettings, signInSettings } from '../../src/demo/stand-in-settings.js';
import { flaws, newPage, shown, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { faultyLink } from '../support/faulty-link.js';
import { forgeScenes } from '../support/forge-scenes.js';
import { startReverseProxy } from '../support/reverse-proxy.js';
import { longLease, nextTurn, turnScenes } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';
import { Visitor } from '../support/visitor.js';

const [browser, proxy, temporalLink] = await Promise.all([
  launchChromium(),
  startReverseProxy(),
  faultyLink(inject('services').temporalAddress),
]);
afterAll(() => Promise.all([browser.close(), proxy.close()]).finally(() => temporalLink.close()));
const doorsill = await idleDeployment({ ...longLease, DOORSILL_PUBLIC_URL: proxy.url });
// Linear needs a public URL, so a Doorsill that has none has no Linear either.
const unset = ['DOORSILL_PUBLIC_URL', ...Object.keys(linearSettings(doorsill.linear))].map((name) => [name, '']);
const beforePublicUrl = doorsill.run(['serve'], Object.fromEntries(unset));
const settings = { ...signInSettings(doorsill.linear), TEMPORAL_ADDRESS: temporalLink.address };
await (await doorsill.start('start', settings)).logged('Sweep ended');
proxy.leadTo(doorsill.url);

const { admin, db, linear, github } = doorsill;
const { deliver, newIssue, watch } = forgeScenes(doorsill);
const [supervisor, billing] = [await doorsill.addAgent('supervisor'), await doorsill.addAgent('billing')];
await admin.addUser({ handle: 'root', admin: true });
const bob = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'bob' })).token);

const page = await newPage(browser);
await page.addInitScript(axe.source);
await signInBy(page, await admin.makeSignInLink('root'));
const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog').last()];
const sidebar = page.getByRole('navigation', { name: 'Workspace' });
const button = (name: string, within = main) => within.getByRole('button', { name, exact: true });
const textOf = (part: Locator) => () => part.innerText();

const errors: Error[] = [];
page.on('pageerror', (error) => errors.push(error));
afterEach(() => {
  if (errors.length > 0) throw errors.pop();
});

async function visit(path: string, tab: Page = page): Promise<void> {
  await tab.goto(proxy.url + path);
  await shown(tab);
}

async function expectNoFlaws(): Promise<void> {
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
}

describe('a second click', () => {
  /** Clicks, and clicks the same spot again once the page has changed. No time passes for the guard in between. */
  async function clickTwice(
    target: Locator,
    arrived: () => Promise<unknown>,
    by: 'mouse' | 'touch' = 'mouse',
  ): Promise<void> {
    const { x, y, width, height } = (await target.boundingBox())!;
    const devTools = await page.context().newCDPSession(page);
    const at = { x: x + width / 2, y: y + height / 2 };
    async function click(): Promise<void> {
      if (by === 'mouse') return page.mouse.click(at.x, at.y);
      await devTools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [at] });
      await devTools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }
    await target.click({ trial: true });
    if (by === 'touch') await page.mouse.move(0, 0);
    // The guard lasts as long as an animation, so this holds it for the second click.
    await devTools.send('Animation.setPlaybackRate', { playbackRate: 0 });
    await click();
    await arrived();
    await click();
    await devTools.send('Animation.setPlaybackRate', { playbackRate: 1 });
    await devTools.detach();
  }

  test('grants no second permission, and the next stays put until the mouse leaves the list', async () => {
    const options = [{ value: 'allow', label: 'Allow once' }, { value: 'deny' }];
    for (const [agent, command] of [
      [supervisor, 'npm test'],
      [billing, 'rm -rf data'],
    ] as const) {
      await bob.startTopic(agent.handle, 'Tidy', 'Tidy up.');
      await agent.askPermission((await nextTurn(agent)).id, 'run', { text: `Run ${command}?`, options });
    }
    await visit('/');
    const allow = button('Allow once');
    await expect.poll(() => allow.count()).toBe(2);
    const [first, second] = [await allow.first().boundingBox(), await allow.last().boundingBox()];
    await clickTwice(allow.first(), () => expect.poll(() => allow.count()).toBe(1));
    expect(await allow.boundingBox()).toEqual(second);
    await page.mouse.move(0, 0);
    await expect.poll(() => allow.boundingBox()).toEqual(first);
    // If the second click had counted, there would be nothing left to deny.
    const [left] = await admin.listAsks();
    await button('deny').click();
    await expect.poll(async () => (await billing.getAsk(left!.id)).answers).toEqual(['deny']);
  });

  test('retries no second item, be it by a mouse, for which the rows stay, or a finger, for which they close up', async () => {
    const { setFailedAttempts, outcomeOf } = turnScenes(doorsill);
    const agent = await doorsill.addAgent('failing');
    for (const name of ['One', 'Two', 'Three']) {
      await bob.startTopic(agent.handle, name, 'Try.');
      const turn = await nextTurn(agent);
      await setFailedAttempts(agent, 4);
      await agent.failTurn(turn.id, 'Out of credit.');
      await outcomeOf(turn);
    }
    await visit('/');
    const retry = button('Retry');
    const [first, second] = [await retry.first().boundingBox(), await retry.nth(1).boundingBox()];
    await clickTwice(retry.first(), () => expect.poll(() => retry.count()).toBe(2));
    expect(await retry.first().boundingBox()).toEqual(second);
    await page.mouse.move(0, 0);

    await clickTwice(retry.first(), () => expect.poll(() => retry.count()).toBe(1), 'touch');
    expect(await retry.boundingBox()).toEqual(first);
    await retry.click({ trial: true });
    expect(await admin.listParked()).toMatchObject([{ topic: { name: 'Three' } }]);
  });

  test("closes neither the dialog that the first opened, nor the one with an agent's token", async () => {
    await visit('/operations/agents');
    await clickTwice(button('Add agent'), () => dialog.waitFor());
    await page.keyboard.type('billing');
    await page.keyboard.press('Enter');
    await expect.poll(textOf(dialog.getByRole('alert'))).toBe('billing is taken.');

    await page.getByLabel('Handle').fill('docs');
    const token = page.getByRole('textbox', { name: 'Token of @docs' });
    await clickTwice(button('Add agent', dialog), () => token.waitFor());
    expect(await new DoorsillClient(doorsill.url, await token.inputValue()).me()).toMatchObject({ handle: 'docs' });
  });

  test('revokes no second sign-in', async () => {
    for (const visitor of [new Visitor(doorsill.url), new Visitor(doorsill.url)])
      await visitor.follow(await admin.makeSignInLink('root'));
    await visit('/account');
    const revoke = button('Revoke');
    await clickTwice(revoke.first(), () => expect.poll(() => revoke.count()).toBe(1));
    await revoke.click({ trial: true });
    expect(await admin.listSignIns()).toHaveLength(2);
  });

  test('does not undo the first, on a button that has changed its words', async () => {
    await visit('/operations/people');
    const changes: string[] = [];
    const note = (request: { method(): string }) => request.method() !== 'GET' && changes.push(request.method());
    page.on('request', note);
    await clickTwice(button('Make admin'), () => button('Make member').waitFor());
    await button('Make member').click({ trial: true });
    page.off('request', note);
    expect(changes).toHaveLength(1);
  });
});

describe('routing', () => {
  test('asks before a rule replaces another, and Try an issue follows the rules', async () => {
    const { identifier } = linear.createIssue({ labels: ['Bug'], teamKey: 'BUG' });
    await admin.setRoute({ kind: 'label', name: 'Bug', to: 'billing' });
    await visit('/operations/routing');
    await main.getByLabel('Issue', { exact: true }).fill(identifier);
    await page.keyboard.press('Enter');
    const answer = page.getByRole('region', { name: 'Try an issue' });
    await expect.poll(textOf(answer)).toContain('It would go to @billing.');

    await button('Add rule').click();
    await page.getByLabel('Its name in Linear').fill('bug');
    await page.getByLabel('Send to').selectOption('docs');
    await button('Add rule', dialog).press('Enter');
    await button('Replace', dialog).waitFor();
    await expect
      .poll(textOf(dialog))
      .toContain('This would replace the rule for the label "Bug", by which issues go to billing.');
    expect(await admin.listRoutes()).toMatchObject([{ to: 'billing' }]);
    await button('Replace', dialog).press('Enter');
    await expect.poll(textOf(answer)).toContain('It would go to @docs.');

    await button('Remove').press('Enter');
    await expect.poll(textOf(answer)).toContain('It would go to @supervisor.');
  });

  test('removing an agent says where its rules go', async () => {
    await admin.setRoute({ kind: 'label', name: 'Bug', to: 'docs' });
    await visit('/operations/agents');
    await button('Remove', main.getByRole('listitem').filter({ hasText: 'docs' })).click();
    await expect.poll(textOf(dialog)).toContain('The routing rules for the label "Bug" will name @supervisor too.');
  });
});

test('a sweep names what it healed, and why a read failed', async () => {
  const issue = newIssue();
  await watch(issue);
  github.comment(issue, 'Lost.');
  await admin.reconcile();
  github.fail({ kind: 'unavailable' });
  onTestFinished(() => github.heal());
  await admin.reconcile();
  await visit('/operations/sweeps');
  const [failed, healed] = await main.getByRole('listitem').allInnerTexts();
  const name = `${issue.repo}#${issue.number}`;
  expect(failed).toMatch(new RegExp(`^Incomplete[^]*Could not read ${name}: .*502`));
  expect(healed).toMatch(new RegExp(`^1 missed change[^]*${name}. Missed: comment.`));
  await expectNoFlaws();
});

test('deliveries about an issue that is only watched are found under each name that it has had', async () => {
  const issue = linear.createIssue({ teamKey: 'ONE' });
  await watch(issue, supervisor);
  await deliver(['TWO', 'THREE'].map((teamKey) => linear.updateIssue(issue, { teamKey })));
  await expect.poll(async () => (await admin.listDeliveries({ about: 'ONE-1' })).deliveries).toHaveLength(2);
});

test('Deliveries finds an issue under both of its names, and has its search again after Back', async () => {
  const issue = linear.createIssue({ teamKey: 'OLD' });
  await deliver(linear.delegate(issue), linear.updateIssue(issue, { teamKey: 'NEW' }));
  const summaries = async (about: string) =>
    (await admin.listDeliveries({ about })).deliveries.map((one) => one.summary);
  const both = ['Issue.update for NEW-2', 'Prompt from Linear for OLD-1'];
  await expect.poll(() => summaries('OLD-1')).toEqual(both);

  await visit('/operations/deliveries');
  const field = main.getByRole('searchbox');
  await field.fill('new-2');
  await main.getByLabel('Provider').selectOption('linear');
  await main.getByRole('link', { name: both[1] }).press('Enter');
  await main.getByRole('list', { name: 'Timeline' }).waitFor();
  await page.goBack();
  expect([await field.inputValue(), await main.getByLabel('Provider').inputValue()]).toEqual(['new-2', 'linear']);
  await expect.poll(() => main.locator('.row-title').allInnerTexts()).toEqual(both);
});

test('an older page of deliveries is shown from its top', async () => {
  const issue = linear.createIssue({ teamKey: 'BUSY' });
  await watch(issue, supervisor);
  await deliver(Array.from({ length: 45 }, (_, n) => linear.updateIssue(issue, { title: `Title ${n}` })));
  await expect.poll(() => admin.findDeliveries({ about: 'BUSY-1', limit: 45 })).toHaveLength(45);

  await visit('/operations/deliveries?about=BUSY-1');
  await button('Older').click();
  await expect.poll(() => main.locator('.row-link').count()).toBe(20);
  expect(await main.locator('.page').evaluate(({ scrollTop }) => scrollTop)).toBe(0);
});

describe('signing in', () => {
  test("another person's link asks first, and is not used up by the question", async () => {
    const link = await admin.makeSignInLink('bob');
    await page.goto(link);
    await page.getByRole('heading', { name: 'This link is for @bob' }).waitFor();
    await expectNoFlaws();
    await page.getByRole('link', { name: 'Stay as @root' }).click();
    await sidebar.getByRole('link', { name: 'root' }).waitFor();

    const other = await newPage(browser);
    await signInBy(other, await admin.makeSignInLink('root'));
    await other.goto(link);
    await other.getByRole('button', { name: 'Switch to @bob' }).click();
    await other.getByRole('link', { name: 'bob', exact: true }).waitFor();
    await other.context().close();

    await page.goto(link);
    await expect.poll(textOf(main)).toMatch(/You are signed in as @root\.\s+This link has been used/);
    await signInBy(page, await admin.makeSignInLink('root'));
  });
});

// Only the first uses `page` or needs Temporal. The others run while it waits for the server to give up on that.
describe.concurrent('in separate browsers', () => {
  test('with Temporal paused, an open Health page says that it is out of date, until Temporal is back', async ({
    expect,
  }) => {
    await visit('/operations');
    const trouble = page.getByRole('region', { name: 'Failed and stuck' });
    await expect.poll(textOf(trouble)).toContain('Nothing has failed');
    temporalLink.stall();
    await expect.poll(textOf(main)).toMatch(/could not be refreshed, and may be out of date\. Temporal/);
    expect(await trouble.innerText()).toMatch(/Out of date\. There was none at \d+:\d+/);
    temporalLink.restore();
    await expect.poll(textOf(trouble)).toContain('Nothing has failed');
    expect(await main.innerText()).not.toMatch(/out of date/i);
  });

  test('two tabs that both begin with Linear both get in', async ({ expect }) => {
    const first = await newPage(browser);
    const tabs = { '/account': first, '/insights': await first.context().newPage() };
    for (const [path, tab] of Object.entries(tabs)) {
      await tab.goto(proxy.url + path);
      await tab.getByRole('link', { name: 'Sign in with Linear' }).click();
      await tab.getByRole('button', { name: 'Authorize' }).waitFor();
    }
    for (const [path, tab] of Object.entries(tabs)) {
      await tab.getByRole('button', { name: 'Authorize' }).click();
      await tab.getByRole('link', { name: 'alice' }).waitFor();
      expect(tab.url()).toBe(proxy.url + path);
    }
    await first.context().close();
  });

  test('a sign-in from before the public URL was set still serves', async ({ expect }) => {
    const { url } = await beforePublicUrl.logged('Doorsill is ready');
    const tab = await newPage(browser);
    await signInBy(tab, `${String(url)}/sign-in${new URL(await admin.makeSignInLink('root')).hash}`);
    for (const address of [proxy.url, `${doorsill.url}${new URL(proxy.url).pathname}`]) {
      await tab.goto(`${address}/account`);
      expect(await tab.getByRole('heading', { level: 1 }).innerText()).toBe('Account');
    }
    await tab.context().close();
  });

  test("a proxy's 502 is put in words", async ({ expect }) => {
    const tab = await newPage(browser);
    await visit('/', tab);
    await tab.route('**/sign-in/link', (route) => route.fulfill({ status: 502, body: '<html>Bad Gateway</html>' }));
    await tab.getByLabel('One-time link').fill('code');
    await tab.keyboard.press('Enter');
    await expect.poll(textOf(tab.getByRole('alert'))).toContain('a proxy in front of it answered HTTP 502');
    await tab.context().close();
  });
});

test('an address that nothing serves is a page for a browser, and JSON for a program', async () => {
  const answer = await page.goto(`${proxy.url}/nope/deeper`);
  await page.getByText('There is no such page').waitFor();
  expect(answer?.status()).toBe(404);
  for (const [path, Accept] of [
    ['/nope', '*/*'],
    ['/doorsill/webhooks/nope', 'text/html'],
  ] as const)
    expect(await (await fetch(doorsill.url + path, { headers: { Accept } })).json()).toMatchObject({ status: 404 });
});

// Last, since every later page would have to list these topics.

/** Topics named PREFIX-1 and so on, each newer than the last, and each with a message from Bob. */
async function addTopics(channelId: string, prefix: string, count: number): Promise<void> {
  await db.query(
    `WITH added AS (INSERT INTO topics (channel_id, name) SELECT $1, $2 || '-' || n FROM generate_series(1, $3) n RETURNING *)
     INSERT INTO messages (topic_id, author_id, client_request_id, text, source_at, created_at)
     SELECT added.id, bob.id, name, 'Hello.', now(), now() + split_part(name, '-', 2)::int * interval '2 microseconds'
     FROM added, accounts bob WHERE handle = 'bob' ORDER BY split_part(name, '-', 2)::int`,
    [channelId, prefix, count],
  );
}

describe('search', () => {
  const options = page.getByRole('option');
  const field = page.getByRole('combobox', { name: 'Search' });

  test('puts ENG-1 before ENG-10, lists every match, and takes words in any order, without accents, or an @agent', async () => {
    await addTopics(supervisor.homeChannelId, 'ENG', 120);
    await bob.startTopic('billing', 'Crème brûlée menu', 'Ask the café about its prices.');
    await visit('/');
    await page.keyboard.press('/');
    await field.fill('ENG-1');
    await expect.poll(textOf(options.first())).toMatch(/^ENG-1\s/);
    await options.getByText('Show more results').click();
    // ENG-1, ENG-10 to ENG-19, and ENG-100 to ENG-120.
    await expect.poll(() => options.filter({ hasText: /^ENG-/ }).count()).toBe(32);
    expect(await options.nth(20).getAttribute('aria-selected')).toBe('true');

    for (const [typed, first] of [
      ['menu creme', /^Crème brûlée menu/],
      ['@billing', /^billing\s+Channel/],
      ['prices cafe', /^Ask the café about its prices/],
    ] as const) {
      await field.fill(typed);
      await expect.poll(textOf(options.first())).toMatch(first);
    }
    expect(await options.locator('mark').allInnerTexts()).toEqual(['café', 'prices']);
  });

  test('an Enter that comes before the results opens the first of them, and none of the search before', async () => {
    const entered = field.fill('ENG-7').then(() => page.keyboard.press('Enter'));
    await page.route('**/topics?search=*', (route) => entered.then(() => route.continue()), { times: 1 });
    await entered;
    await expect.poll(textOf(main.getByRole('heading', { level: 1 }))).toMatch(/^ENG-7\s*$/);
  });
});

describe('the sidebar', () => {
  const current = sidebar.locator('.topic-link[aria-current]');
  const unread = sidebar.locator('.topic-link.unread', { hasText: 'BILL-' });

  test('marks each of 500 unread topics, and one that is read in another window', async () => {
    await addTopics(billing.homeChannelId, 'BILL', 500);
    await visit('/');
    await expect.poll(() => unread.count()).toBe(500);
    const other = await page.context().newPage();
    await visit(`/topics/${(await admin.listTopics({ name: 'BILL-3' }))[0]!.id}`, other);
    await expect.poll(() => unread.count()).toBe(499);
    await other.close();
  });

  test('stays folded, with a count, until a topic in it is opened, and then scrolls to that', async () => {
    await button('Topics of billing', sidebar).click();
    await page.reload();
    await expect.poll(textOf(sidebar)).toMatch(/billing\s+\w+\s+50\d\s+unread topics/);
    expect(await unread.count()).toBe(0);
    await expectNoFlaws();

    await visit(`/topics/${(await admin.listTopics({ name: 'BILL-9' }))[0]!.id}`);
    await expect.poll(textOf(current)).toMatch(/^BILL-9\s*$/);
    const { y, height } = (await current.boundingBox())!;
    expect(y + height).toBeLessThan(widths.desktop.height);
  });

  test('K undoes J, though each topic is read on the way and another has news', async () => {
    const step = async (key: string, name: string) => {
      await page.keyboard.press(key);
      await expect.poll(textOf(current)).toMatch(new RegExp(`^${name}\\s*$`));
    };
    await step('j', 'BILL-8');
    await step('j', 'BILL-7');
    await bob.startTopic('billing', 'BILL-8', 'News.');
    await sidebar.locator('.unread', { hasText: /^BILL-8\s/ }).waitFor();
    await step('k', 'BILL-8');
    await step('k', 'BILL-9');
  });
});

test("a channel's page shows more of its topics, until there are no more", async () => {
  const rows = main.getByRole('listitem');
  await visit(`/channels/${supervisor.homeChannelId}?filter=ENG-`);
  await expect.poll(() => rows.count()).toBe(100);
  await expectNoFlaws();
  await button('Show more topics').click();
  await button('Show more topics').waitFor({ state: 'detached' });
  expect(await rows.count()).toBe(
    (await admin.listTopics({ channelId: supervisor.homeChannelId, search: 'ENG-', limit: 200 })).length,
  );
});

test('search adds more results under those that it has shown, when both topics and messages match', async () => {
  await addTopics(billing.homeChannelId, 'Hello', 25);
  await visit('/');
  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search' }).fill('hello');
  const options = page.getByRole('option');
  const more = options.getByText('Show more results');
  await more.waitFor();
  const before = (await options.allInnerTexts()).slice(0, -1);
  await more.click();
  await expect.poll(() => options.filter({ hasText: /^Hello-/ }).count()).toBe(25);
  expect((await options.allInnerTexts()).slice(0, before.length)).toEqual(before);
});
