// Files, repositories, profiles and pull requests in the web app.
import axe from 'axe-core';
import { afterAll, expect, test } from 'vitest';
import { flaws, newPage, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { png } from '../support/pictures.js';
import { threadScenes, withTriggers } from '../support/thread-scenes.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const browser = await launchChromium();
afterAll(() => browser.close());
const doorsill = await quietDeployment(withTriggers);
const { url, admin, linear, github } = doorsill;
const agent = await doorsill.addAgent('builder');
const runner = { id: 'one', name: 'build-01', repos: ['acme/shop', 'acme/api'], profiles: ['deep'] };
const take = (waitSeconds = 60) => agent.takeTurn(waitSeconds, undefined, runner);
await admin.addUser({ handle: 'alice', admin: true });
const page = await newPage(browser);
await page.addInitScript(axe.source);
await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink('alice')).hash}`);
const [thread, panel, dialog] = [
  page.getByRole('region', { name: 'Conversation' }),
  page.getByRole('complementary'),
  page.getByRole('dialog'),
];
const loadedImages = () =>
  thread.locator('img').evaluateAll((all) => all.filter(({ naturalWidth }) => naturalWidth > 0).length);

async function expectNoFlaws() {
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
}

test("an issue's image shows, a person picks its repository, and pastes and drops files for the agent", async () => {
  const drawing = linear.uploadFile(
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'),
    'image/svg+xml',
  );
  const description = `![shot](${linear.uploadFile(png, 'image/png')}) ![drawing.svg](${drawing}) ![tracker](${github.webUrl}/pixel.png)`;
  await turnScenes(doorsill).deliver(linear.delegate(linear.createIssue({ description })));
  const taking = take();
  const [{ id, channelId }] = await admin.listTopics();
  await page.goto(`${url}/channels/${channelId}/topics/${id}`);
  await expect.poll(loadedImages).toBe(1);
  expect([
    await thread.locator('img').count(),
    await thread.getByRole('link', { name: /drawing/ }).getAttribute('download'),
  ]).toEqual([1, 'drawing.svg']);
  await thread.getByRole('button', { name: 'acme/api' }).click();
  await forgeScenes(doorsill).complete(agent, await taking);
  await expect.poll(() => panel.innerText()).toMatch(/acme\/api\s+Runner build-01\s+.*alice chose acme\/api/);

  const field = page.getByRole('textbox', { name: 'Message @builder' });
  await field.fill('See these.');
  await field.evaluate(
    (area, bytes) => {
      const holding = (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(file);
        return transfer;
      };
      const drop = (file) => area.dispatchEvent(new DragEvent('drop', { dataTransfer: holding(file), bubbles: true }));
      area.dispatchEvent(
        new ClipboardEvent('paste', {
          clipboardData: holding(new File([new Uint8Array(bytes)], 'pasted.png')),
          bubbles: true,
        }),
      );
      drop(new File(['Log'], '<b>out].log'));
      drop(new File([new Uint8Array(26 * 2 ** 20)], 'huge.mov'));
    },
    [...png],
  );
  expect(await page.getByRole('alert').innerText()).toBe('huge.mov was not attached. It is over the limit of 25 MB.');
  await field.press('Enter');
  expect((await take()).files.map(({ name }) => name)).toEqual(['pasted.png', '<b>out].log']);
  await expect.poll(loadedImages).toBe(2);
  await expectNoFlaws();

  await panel.getByRole('button', { name: 'Change repositories or profile' }).click();
  await dialog.getByLabel('Profile').fill('deep');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(() => admin.getTopic(id))
    .toMatchObject({ repos: ['acme/api'], profile: 'deep', reposReason: expect.stringContaining('was asked') });
});

test('a rule can set repositories alone, and the Routing page explains the choice', async () => {
  await page.goto(`${url}/operations/routing`);
  await page.getByRole('button', { name: 'Add rule' }).click();
  await dialog.getByLabel('Match by').selectOption('team');
  await dialog.getByLabel('Its name in Linear').fill('ENG');
  await dialog.getByLabel('Repositories').fill('acme/shop, acme/api');
  await expectNoFlaws();
  await dialog.getByRole('button', { name: 'Add rule' }).click();
  await dialog.waitFor({ state: 'hidden' });
  await page.getByLabel('Issue', { exact: true }).fill(linear.createIssue().identifier);
  await page.getByRole('button', { name: 'Explain' }).click();
  await expect
    .poll(() => page.getByRole('main').innerText())
    .toMatch(/The rule for the team "ENG" names acme\/shop, acme\/api\.[^]*@builder on build-01/);
});

test('a mention shows with its thread folded, and the pull request that comes of it needs a person when it is ready', async () => {
  const { routed, deliver, complete } = threadScenes(doorsill);
  const { agent: manager, repo } = await routed();
  github.protect(repo, 'main', { checks: ['test'] });
  const { issue } = github.openIssue(repo, { title: 'Slow <b>export</b>', body: 'It takes a minute.' });
  await deliver(github.comment(issue, '@doorsill make it **quick**'));
  const turn = await nextTurn(manager);
  github.pushBranch(repo, 'quick');
  const opened = await manager.useTool('create_pull_request', { repo, head: 'quick', title: 'Quick' }, turn.topic.id);
  await complete(manager, turn);
  await page.goto(`${url}/channels/${turn.topic.channelId}/topics/${turn.topic.id}`);
  await expect.poll(() => panel.innerText()).toMatch(/Asked on GitHub[^]*Slow <b>export[^]*Waiting for checks/i);
  expect(await thread.innerText()).toMatch(/via GitHub[^]*make it quick\s+What the agent was given with it/);
  expect(await thread.getByText('It takes a minute.').isVisible()).toBe(false);
  await expectNoFlaws();

  const pull = github.artifact({ repo, number: opened.number });
  github.setMergeable(pull, true);
  await deliver(github.runChecks(pull, [{ name: 'test' }]));
  await complete(manager, await nextTurn(manager));
  await expect.poll(() => panel.innerText()).toContain('Ready to merge');
  await page.goto(url);
  expect(await page.getByRole('link', { name: 'Open on GitHub' }).getAttribute('href')).toBe(opened.url);
  await expectNoFlaws();
  await deliver(github.merge(pull));
  await page.getByRole('link', { name: 'Open on GitHub' }).waitFor({ state: 'hidden' });
});
