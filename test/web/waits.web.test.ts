// Waits, steering, usage and jobs, as an admin and a member see them. Each test has an agent of its own.
import axe from 'axe-core';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { flaws, newPage, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const browser = await launchChromium();
afterAll(() => browser.close());
const doorsill = await idleDeployment({
  ...longLease,
  DOORSILL_TURNS_PER_HOUR: '4',
  DOORSILL_RETRY_SECONDS: '600,600,600,600',
});
await (await doorsill.start()).logged('Sweep ended');
const { url, admin } = doorsill;
await doorsill.addAgent('supervisor');
const carol = new DoorsillClient(url, (await admin.addUser({ handle: 'carol' })).token);

const errors: Error[] = [];
afterEach(() => {
  if (errors.length > 0) throw errors.pop();
});

async function signedIn(user: { handle: string; admin?: boolean }) {
  await admin.addUser(user);
  const own = await newPage(browser);
  await own.addInitScript(axe.source);
  own.on('pageerror', (error) => errors.push(error));
  await signInBy(own, `${url}/sign-in${new URL(await admin.makeSignInLink(user.handle)).hash}`);
  return own;
}

const page = await signedIn({ handle: 'alice', admin: true });
const member = await signedIn({ handle: 'bob' });
const main = page.getByRole('main');
const dialog = page.getByRole('dialog');
const panel = page.getByRole('complementary');
const sidebar = page.getByRole('navigation', { name: 'Workspace' });
const waitOn = (of = page) => of.getByRole('region', { name: 'Wait', exact: true });
const press = (name: string, within = main) => within.getByRole('button', { name, exact: true }).click();
const textOf = (part: Locator) => expect.poll(() => part.innerText());

async function visit(path: string): Promise<void> {
  await page.setViewportSize(widths.desktop);
  await page.goto(url + path);
}

async function atWork(handle: string) {
  const agent = await doorsill.addAgent(handle);
  const { topicId } = await carol.startTopic(handle, `Work of ${handle}`, 'Begin.');
  const turn = await nextTurn(agent);
  await visit(`/topics/${topicId}`);
  await panel.getByText('Nothing is logged yet.').waitFor();
  return { agent, topicId, turn };
}

async function say(text: string): Promise<void> {
  await page.getByRole('textbox', { name: /^Message @/ }).fill(text);
  await page.keyboard.press('Enter');
  await page.getByRole('log').getByText(text).waitFor();
}

test("an agent's deferral shows at once with its reason as text, and Try now ends it or a back-off", async () => {
  const { agent, turn } = await atWork('quota');
  const until = new Date(Date.now() + 1_800_000).toISOString();
  await agent.deferTurn(turn.id, { reason: 'Out of <b>quota</b>.', until, scope: 'agent' });
  await textOf(waitOn()).toMatch(/Deferred · until .*\d:\d\d.* · all work of @quota\s+Out of <b>quota<\/b>\./);
  await textOf(panel).toMatch(/quota deferred[^]*Deferred: Out of <b>quota<\/b>\./);
  await textOf(sidebar).toMatch(/quota\s+deferred/);
  await sidebar.getByRole('img', { name: /^Deferred · until/ }).waitFor();

  await press('Try now');
  await agent.completeTurn((await nextTurn(agent)).id);
  await expect.poll(() => waitOn().count()).toBe(0);

  await say('Once more.');
  await agent.failTurn((await nextTurn(agent)).id, 'It crashed.');
  await textOf(waitOn()).toMatch(/Waiting to retry · next try .*\d:\d\d/);
  await press('Try now');
  expect(texts(await nextTurn(agent))).toEqual(['Once more.']);
});

test('a message behind a running turn is marked as queued, and Interrupt and send drops nothing', async () => {
  const { agent } = await atWork('deaf');
  await say('Use the other branch.');
  await main.getByText('Queued for the next turn', { exact: true }).waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
  await press('Interrupt and send');
  expect(texts(await nextTurn(agent))).toEqual(['Begin.', 'Use the other branch.']);
  await page.locator('.queued').waitFor({ state: 'hidden' });
});

test('a message to a steerable turn is not marked as queued while it is about to join', async () => {
  const { agent, topicId, turn } = await atWork('keen');
  await agent.takeItems(turn.id);
  await visit(`/topics/${topicId}`);
  const began = Date.now();
  await say('Use the other branch.');
  await textOf(page.locator('.topic-status')).toBe('Working. What you write now joins this turn.');
  expect((await admin.getTopic(topicId)).queuedMessageIds).toHaveLength(1);
  // After five seconds the mark is right to show, and a busy machine can take that long.
  const isMarked = await page.locator('.queued').isVisible();
  expect(isMarked && Date.now() - began < 5000).toBe(false);
});

test('usage is unknown until it is reported, and a spent budget needs an admin, who raises it', async () => {
  const { agent, topicId, turn } = await atWork('spender');
  const usage = panel.getByRole('region', { name: 'Usage' });
  await agent.completeTurn(turn.id);
  await turnScenes(doorsill).outcomeOf(turn);
  await textOf(panel).toMatch(/Cost unknown\s+Tokens unknown[^]*Usage unknown/);
  await press('Budget', usage);
  await dialog.getByText('@spender reports no cost').waitFor();
  await page.getByLabel('In US dollars').fill('2');
  await press('Save', dialog);
  await dialog.waitFor({ state: 'hidden' });

  await say('Go on.');
  const second = await nextTurn(agent);
  await agent.reportUsage(second.id, { costUsd: 2.5, inputTokens: 1200, model: 'large-2' });
  await agent.completeTurn(second.id);
  await textOf(usage).toMatch(/At least \$2\.50 of \$2\.00\s+Tokens: 1\.2K in, unknown out/);
  await textOf(panel).toMatch(/\$2\.50 · large-2/);
  await textOf(member.getByRole('region', { name: 'At a limit' })).toMatch(/spender[^]*An admin can raise the budget/);

  await carol.postMessage(topicId, 'And the rest.');
  await press('Raise budget');
  await page.getByLabel('In US dollars').fill('-1');
  await press('Save', dialog);
  await dialog.getByText('It must be more than zero.').waitFor();
  await page.getByLabel('In US dollars').fill('10');
  await press('Save', dialog);
  expect(texts(await nextTurn(agent))).toEqual(['And the rest.']);

  await visit('/operations/usage');
  await press('model');
  await textOf(main).toMatch(/At least \$2\.50 for[^]*large-2[^]*\$2\.50\s+Model unknown[^]*Cost unknown/);
});

test('only an admin is offered Try now at the limit of turns', async () => {
  const { agent, topicId, turn } = await atWork('looper');
  await agent.completeTurn(turn.id);
  for (const text of ['Two.', 'Three.', 'Four.']) {
    await carol.postMessage(topicId, text);
    await agent.completeTurn((await nextTurn(agent)).id);
  }
  await carol.postMessage(topicId, 'Five.');
  const fifth = nextTurn(agent);
  await textOf(member.getByRole('region', { name: 'At a limit' })).toMatch(/looper[^]*An admin can lift the limit/);
  await visit('/');
  await press('Try now', page.getByRole('region', { name: 'At a limit' }));
  expect(texts(await fifth)).toEqual(['Five.']);
});

test('an admin pauses an agent, sets its budgets and resumes it, and a member is told who can', async () => {
  const { topicId } = await atWork('rested');
  await member.goto(`${url}/topics/${topicId}`);
  await visit('/operations/agents');
  const row = main.getByRole('listitem').filter({ hasText: 'rested' });
  await press('Pause', row);
  await page.getByLabel('Reason').fill('A new disk.');
  await press('Pause', dialog);
  await textOf(row).toMatch(/finishing 1 turn[^]*Paused · until resumed[^]*A new disk\./);
  await textOf(waitOn(member)).toMatch(/A new disk\.\s+An admin can resume the agent\./);

  await press('Budgets', row);
  await page.getByLabel('Each month').fill('40');
  await page.getByLabel('Each topic').fill('2.5');
  await press('Save', dialog);
  await textOf(row).toMatch(/this month · budget \$40\.00\s+Up to \$2\.50 a topic/);
  await press('Resume', row);
  await expect.poll(() => waitOn(member).count()).toBe(0);
});

test('a reminder can be cancelled in the panel, and one that is due reads without its fence', async () => {
  const { agent, topicId } = await atWork('mindful');
  await agent.useTool('remind', { text: 'Water the plants.', inMinutes: 60 }, topicId);
  await press('Cancel', panel);
  await expect.poll(() => admin.listWaits({ topicId })).toEqual([]);

  const text = 'Check the <b>deploy</b>.';
  await admin.tryNow((await agent.useTool<{ id: string }>('remind', { text, inMinutes: 60 }, topicId)).id);
  await textOf(page.locator('.notice')).toMatch(/^A reminder .* is due\. .*\s+Check the <b>deploy<\/b>\.$/);
});

test('an admin adds, runs, pauses and removes a job, and is shown each refusal', async () => {
  await visit('/operations/jobs');
  await press('Add job');
  await page.getByLabel('Name').fill('audit');
  await page.getByLabel('Schedule').fill('nightly');
  await page.getByLabel('Time zone').fill('Europe/Berlin');
  await page.getByLabel('Task').fill('Audit the dependencies.');
  await press('Add job', dialog);
  await dialog.getByRole('alert').filter({ hasText: 'Give minute, hour' }).waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.getByLabel('Schedule').fill('0 3 1 1 *');
  await press('Add job', dialog);
  await textOf(main).toMatch(/0 3 1 1 \* · Europe\/Berlin\s+Next run .*\d.* · No run yet/);

  await press('Run now');
  await main.getByRole('link', { name: 'Last run' }).waitFor();
  await press('Run now');
  await textOf(page.locator('.toast')).toMatch(/Its last run has not finished/);
  await press('Pause');
  await press('Resume');
  await main.getByText('Next run').waitFor();
  await main.getByRole('link', { name: 'Last run' }).click();
  await textOf(page.locator('.notice')).toMatch(/^The scheduled job audit .*\s+Audit the dependencies\.$/);

  await page.goBack();
  await press('Remove');
  await press('Remove', dialog);
  await expect.poll(() => admin.listJobs()).toEqual([]);
});
