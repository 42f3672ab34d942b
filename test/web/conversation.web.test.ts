// What a topic's page says of its messages, its agents and its news.
import axe from 'axe-core';
import type { Route } from 'playwright-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import type { Turn } from '../../src/client/index.js';
import { flaws, newPage, shown, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import type { TestAgent } from '../support/deployment.js';
import { type AnyWebhook, githubSubjects } from '../support/forge-subjects.js';
import { peopleScenes } from '../support/people.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const [browser, doorsill] = await Promise.all([launchChromium(), sharedDeployment(longLease)]);
afterAll(() => browser.close());
const { url, admin, linear, github, temporal, db } = doorsill;
await doorsill.addAgent('supervisor');
const { person, addUser, atWork, atRest } = await peopleScenes(doorsill);
const { issueOwnedBy, setFailedAttempts, outcomeOf } = turnScenes(doorsill);
const [apiBilling, api] = [await doorsill.addAgent('api-billing'), await doorsill.addAgent('api')];

const page = await newPage(browser);
await page.addInitScript(axe.source);
await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink((await addUser(true)).handle)).hash}`);
const thread = page.getByRole('log');
const dialog = page.getByRole('dialog');
const status = page.locator('.topic-status').first();
const composer = page.getByRole('textbox', { name: /^Message @/ });
const button = (name: string) => page.getByRole('button', { name, exact: true });
const textOf = (part = thread) => expect.poll(() => part.innerText());
const said = async (topicId: string) => (await person.listMessages(topicId)).map(({ text }) => text);

const errors: Error[] = [];
page.on('pageerror', (error) => errors.push(error));
afterEach(async () => {
  await page.unrouteAll();
  if (errors.length > 0) throw errors.pop();
});

async function visit(path: string): Promise<void> {
  await page.goto(url + path);
  await shown(page);
}

async function write(text: string): Promise<void> {
  await composer.fill(text);
  await composer.press('Enter');
  await expect.poll(() => composer.inputValue()).toBe('');
}

async function deliver(...webhooks: AnyWebhook[]): Promise<void> {
  for (const webhook of webhooks) {
    await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
    await temporal.workflow.getHandle(webhook.deliveryId).result();
  }
}

async function park(agent: TestAgent, turn: Turn, error = 'Out of credit.'): Promise<void> {
  await setFailedAttempts(agent, 4);
  await agent.failTurn(turn.id, error);
  await outcomeOf(turn);
}

const passOn = (route: Route) =>
  route.fetch({ headers: { ...route.request().headers(), 'sec-fetch-site': 'same-origin' } });
const loseAnswer = (route: Route) => passOn(route).then(() => route.abort());

test("a message that another's stop dropped is marked, and is sent again in its author's name", async () => {
  const { agent, topicId } = await atWork();
  await person.postMessage(topicId, 'Use tabs.');
  await visit(`/topics/${topicId}`);
  await button('Stop').click();
  await textOf().toMatch(/Begin\.\s+\S+\s+[\d: APM]+\s+Use tabs\.\s+Dropped, and will not be answered/);
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);

  await button('Send again and resume').click();
  expect((await nextTurn(agent)).items).toMatchObject([{ message: { author: person.handle, text: 'Use tabs.' } }]);
  await textOf().toMatch(/Resumed by \S+, who sent a dropped message again/);
  await textOf().not.toContain('Dropped');
});

test('a dropped message goes once to the agent that has its topic now', async () => {
  const { agent, topicId } = await atRest();
  const { id } = await person.postMessage(topicId, 'Use tabs.');
  await person.stopTopic(topicId);
  const heir = await doorsill.addAgent();
  await person.handOff(topicId, heir.handle);
  expect([await person.resendMessage(topicId, id), await person.resendMessage(topicId, id)]).toEqual([true, false]);
  expect([texts(await nextTurn(heir)).at(-1), await agent.takeTurn()]).toEqual(['Use tabs.', undefined]);
  await expect(person.resendMessage(topicId, topicId)).rejects.toMatchObject({ status: 404 });
});

test('a parked row shows no fence or backtick, and its retry says that it resumes a stopped topic, and does', async () => {
  const agent = await doorsill.addAgent();
  await admin.addJob({ name: 'nightly', agent: agent.handle, cron: '0 3 1 1 *', text: 'Tidy up.' });
  await admin.runJob('nightly');
  const turn = await nextTurn(agent);
  await park(agent, turn, 'Run `npm ci` first.');
  await person.stopTopic(turn.topic.id);
  await visit('/');
  await textOf(page.getByRole('region', { name: 'Parked work' })).toMatch(
    /this task: Tidy up\.\s[^]*its topic is stopped[^]*Run npm ci first\./,
  );
  await button('Resume and retry').click();
  expect(texts(await nextTurn(agent))).toEqual(texts(turn));
  await textOf(page.locator('.toast')).toBe(`Offered to @${agent.handle} again.`);
});

test('a retry for an agent that is paused does not claim an offer', async () => {
  const { agent, turn } = await atWork();
  await park(agent, turn);
  await admin.pauseAgent(agent.handle);
  await visit('/');
  await button('Retry').click();
  await textOf(page.locator('.toast')).toMatch(/^Released, and kept until a wait is over/);
  expect(await agent.takeTurn()).toBeUndefined();
});

test('Carry on goes away before the agent takes it up, and posts once though its request is repeated', async () => {
  const { topicId } = await atRest();
  await db.query('UPDATE topics SET is_at_cap = true WHERE id = $1', [topicId]);
  await visit('/');
  await page.route('**/messages', (route) => passOn(route).then(() => route.continue()));
  await button('Say “Carry on”').click();
  await page.getByText('Nothing needs you').waitFor();
  expect(await said(topicId)).toEqual(['Begin.', 'Begun.', 'Carry on.']);
});

test('a message whose answer is lost leaves the field, and is not said to have failed', async () => {
  const { topicId } = await atRest();
  await visit(`/topics/${topicId}`);
  await page.route('**/messages', loseAnswer);
  await write('Ship it.');
  await textOf().toContain('Ship it.');
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('while nothing can be confirmed, no edit posts a message twice, and the page settles it once it can', async () => {
  const { topicId } = await atRest();
  await visit(`/topics/${topicId}`);
  await page.route('**/messages/sent/*', (route) => route.abort());
  await page.route('**/messages', loseAnswer, { times: 1 });
  await composer.fill('Ship it.');
  await composer.press('Enter');
  await page.getByText('Perhaps not sent.').waitFor();
  for (const key of ['Space', 'Backspace', 'Enter']) await composer.press(key);
  await expect.poll(() => composer.inputValue()).toBe('');

  await page.route('**/messages', loseAnswer, { times: 1 });
  await composer.fill('Today.');
  await composer.press('Enter');
  await page.getByText('Perhaps not sent.').waitFor();
  await composer.fill('Today. Or tomorrow.');
  await Promise.all([page.waitForResponse((response) => response.status() === 409), composer.press('Enter')]);
  await page.unrouteAll();
  await expect.poll(() => composer.inputValue()).toBe('Or tomorrow.');
  await textOf(page.locator('.toast')).toContain('What you changed since is not sent');
  await page.getByRole('alert').waitFor({ state: 'hidden' });
  expect((await said(topicId)).slice(2)).toEqual(['Ship it.', 'Today.']);
});

test('New topic keeps all that was chosen, refuses a name that is taken, and outlives a lost answer', async () => {
  const { agent, topicId, turn } = await atWork();
  const { askId } = await agent.useTool<{ askId: string }>('ask', { questions: [{ text: 'Which?' }] }, topicId);
  await visit('/');
  await page.keyboard.press('c');
  await dialog.getByLabel('With').selectOption(agent.handle);
  await dialog.getByLabel('Topic', { exact: true }).fill(turn.topic.name);
  await dialog.getByLabel('First message').fill('Something else.');
  await dialog.getByLabel('Profile').fill('careful');
  await visit('/');
  await page.keyboard.press('c');
  await dialog.getByLabel('First message').press('Enter');
  await textOf(dialog.getByRole('alert')).toBe(`#${agent.handle} already has a topic named ${turn.topic.name}.`);
  expect([await said(topicId), (await agent.getAsk(askId)).state]).toEqual([['Begin.', 'Which?'], 'open']);

  await page.route('**/api/v1/topics', loseAnswer);
  await dialog.getByLabel('Topic', { exact: true }).fill('Another name');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Another name' }).waitFor();
  expect(await person.listTopics({ name: 'Another name' })).toMatchObject([
    { agent: agent.handle, profile: 'careful' },
  ]);
  await page.keyboard.press('c');
  expect(await dialog.locator('[name=name], textarea').evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    '',
    '',
  ]);
});

test('a message closes an ask only after a warning, and not if it is for a colleague or its author says so', async () => {
  const { agent, topicId } = await atRest();
  const { askId } = await agent.useTool<{ askId: string }>('ask', { questions: [{ text: 'Which?' }] }, topicId);
  await visit(`/topics/${topicId}`);
  await write(`@${person.handle} I do not.`);
  await composer.fill('Let me think.');
  await textOf(status).toContain(`Sending this closes the question of @${agent.handle}`);
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
  await page.getByLabel('Keep it open').check();
  await write('Let me think.');
  expect((await agent.getAsk(askId)).state).toBe('open');
  await write('Never mind.');
  expect((await agent.getAsk(askId)).state).toBe('abandoned');
});

test("a program's message closes an ask whomever it mentions", async () => {
  const { agent, topicId } = await atRest();
  const { askId } = await agent.useTool<{ askId: string }>('ask', { questions: [{ text: 'Which?' }] }, topicId);
  await person.postMessage(topicId, '@carol knows.');
  expect((await agent.getAsk(askId)).state).toBe('abandoned');
});

test('@api and Enter gives @api, and what is highlighted is who is called', async () => {
  const { topicId } = await atRest();
  await visit(`/topics/${topicId}`);
  await composer.pressSequentially('@api');
  for (const key of ['ArrowDown', 'Enter']) await composer.press(key);
  await composer.fill('');
  await composer.pressSequentially('@api');
  await composer.press('Enter');
  expect(await composer.inputValue()).toBe('@api ');

  const uncalled = [
    '`@api-billing`',
    '\\@api-billing',
    '    @api-billing',
    '> @api-billing',
    'https://a.example/?@api-billing',
  ];
  await write(['**@API** and [@supervisor](https://a.example), not @nobody', ...uncalled, 'End.'].join('\n\n'));
  await textOf().toContain('End.');
  expect(await thread.locator('.mention').allInnerTexts()).toEqual(['@API', '@supervisor']);
  const { agent, awaitedAgents } = await person.getTopic(topicId);
  expect(awaitedAgents).toEqual([agent, 'api', 'supervisor']);
  await person.stopTopic(topicId);
});

test('with two agents in a topic, the right one is awaited, and each piece of news has one card', async () => {
  const { agent, topicId } = await atRest();
  await person.postMessage(topicId, 'Look, @api-billing.');
  await agent.completeTurn((await nextTurn(agent)).id);
  await visit(`/topics/${topicId}`);
  await textOf(status).toBe('@api-billing is offline. Messages are kept until it is back.');
  await nextTurn(apiBilling);
  await textOf(status).toBe('@api-billing is working.');

  const pull = githubSubjects(github).newPull();
  for (const one of [agent, apiBilling]) await one.useTool('subscribe', { repo: pull.url }, topicId);
  await deliver(github.comment(pull, 'One remark.')[0]!);
  await textOf(status).toBe(`@api-billing is working. Waiting for @${agent.handle} to take this up.`);
  const card = thread.locator('.notification', { hasText: 'One remark.' });
  await expect.poll(() => card.getByRole('img', { name: /^Waiting for @/ }).count()).toBe(2);
  expect([await card.count(), await page.locator('.artifact-title').count()]).toEqual([1, 1]);
});

test('a check that was cancelled or skipped is said to be', async () => {
  const { agent, topicId } = await atRest();
  const pull = githubSubjects(github).newPull();
  const conclusions = ['cancelled', 'skipped', 'success'] as const;
  github.runChecks(
    pull,
    conclusions.map((conclusion) => ({ name: conclusion, conclusion })),
  );
  await agent.useTool('subscribe', { repo: pull.url }, topicId);
  await visit(`/topics/${topicId}`);
  const marks = page.locator('.artifact .line:has(a) .mark');
  await expect
    .poll(() => marks.evaluateAll((all) => all.map(({ title }) => title)))
    .toEqual(['Cancelled', 'Skipped', 'Passed']);
});

test("an issue's description shows whole and calls nobody, and its title follows a rename", async () => {
  const issue = await issueOwnedBy(api);
  linear.updateIssue(issue, {
    title: 'Old title',
    description: 'The feed ends at </description> too soon, @supervisor.',
  });
  await deliver(linear.delegate(issue));
  await visit(`/topics/${(await nextTurn(api)).topic.id}`);
  await textOf().toContain('The feed ends at </description> too soon, @supervisor.');
  expect(await thread.locator('.mention').count()).toBe(0);

  const [late, latest] = ['Passing title', 'New title'].map((title) => linear.updateIssue(issue, { title }));
  await deliver(latest!, late!);
  await textOf(page.locator('h1')).toBe(`${issue.identifier} New title`);
  await textOf(page.locator('.artifact-title')).toBe('New title');
  expect(await person.listTopics({ name: issue.identifier })).toMatchObject([{ title: 'New title' }]);
});

test('a message with 260 lines of code keeps its formatting', async () => {
  const { agent, topicId } = await atRest();
  const code = 'a_b[i] = c_d[i] * e_f[j] * 2;\n'.repeat(260);
  await agent.postMessage(topicId, `It is **here**:\n\n\`\`\`js\n${code}\`\`\``);
  await visit(`/topics/${topicId}`);
  await textOf(thread.locator('.markdown strong')).toBe('here');
  expect(await thread.locator('.code').textContent()).toBe(code.trimEnd());
});

test('alerts name teams and topics, and show commands as code', async () => {
  const { agent, topicId, turn } = await atWork();
  await admin.setTopicBudget(topicId, 1);
  await agent.reportUsage(turn.id, { costUsd: 2 });
  await agent.completeTurn(turn.id);
  await admin.setRoute({ kind: 'team', name: 'ENG', to: 'api' });
  await deliver(linear.changePermissions({ removedTeams: ['ENG'] }));
  await visit('/operations');
  const alerts = page.getByRole('region', { name: 'Alerts' });
  await textOf(alerts).toContain('It lost 1 team. That includes ENG.');
  await textOf(alerts).toContain(turn.topic.name);
  expect(await alerts.innerText()).not.toMatch(/`|[0-9a-f]{8}-[0-9a-f]{4}/);
  expect(await alerts.locator('code').allInnerTexts()).toContain('doorsill doctor');
});

test('a topic whose session has no issue is not called by its UUID', async () => {
  const mention = linear.mention('Summarise this document.');
  await deliver(mention);
  const [topic] = await person.listTopics({ name: mention.sessionId });
  await visit(`/topics/${topic!.id}`);
  await textOf(page.locator('h1')).toBe(`Linear session ${mention.sessionId.slice(0, 4)}`);
  await page.keyboard.press('h');
  await page.getByRole('main').getByText('Linear session').waitFor();
  expect(await page.locator('body').innerText()).not.toContain(mention.sessionId);
});
