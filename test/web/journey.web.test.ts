// One person's way through the app, in order. The browser reaches one process, through a proxy with a path prefix,
// while webhooks and agents use another.
import { afterAll, afterEach, expect, test } from 'vitest';
import type { Turn } from '../../src/client/index.js';
import { signInSettings } from '../../src/demo/stand-in-settings.js';
import { newPage, signInBy } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { startReverseProxy } from '../support/reverse-proxy.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const [browser, proxy] = await Promise.all([launchChromium(), startReverseProxy()]);
afterAll(() => Promise.all([browser.close(), proxy.close()]));
const doorsill = await idleDeployment({ ...longLease, DOORSILL_PUBLIC_URL: proxy.url });
const serving = doorsill.run(['serve'], signInSettings(doorsill.linear));
const started = await doorsill.start();
await started.logged('Sweep ended');
const serveUrl = String((await serving.logged('Doorsill is ready')).url);
proxy.leadTo(serveUrl);

const { linear, admin, db } = doorsill;
const { deliver, answersIn, setFailedAttempts, outcomeOf } = turnScenes(doorsill);
const agent = await doorsill.addAgent('supervisor');
const billing = await doorsill.addAgent('billing');
const issue = linear.createIssue({ title: 'The export times out', description: 'It dies after **30 seconds**.' });
const sessionId = await deliver(linear.delegate(issue, { by: 'Bea' }));
let turn: Turn = await nextTurn(agent);
const topicId = turn.topic.id;

const page = await newPage(browser);
const thread = page.getByRole('log');
const panel = page.getByRole('complementary');
const sidebar = page.getByRole('navigation', { name: 'Workspace' });
const composer = page.getByRole('textbox', { name: /^Message @/ });
const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
const textOf = (part = thread) => expect.poll(() => part.innerText());

const errors: Error[] = [];
page.on('pageerror', (error) => errors.push(error));
afterEach(() => {
  if (errors.length > 0) throw errors.pop();
});

test('the link in Linear shows nothing until its reader signs in with Linear, and then shows the topic', async () => {
  await expect.poll(() => linear.session(sessionId).externalUrls).toHaveLength(1);
  const { url } = linear.session(sessionId).externalUrls[0]!;
  await page.goto(url);
  await page.getByRole('link', { name: 'Sign in with Linear' }).waitFor();
  expect(await page.content()).not.toMatch(/export|supervisor|ENG-/);

  await page.getByRole('link', { name: 'Sign in with Linear' }).click();
  await press('Authorize');
  await textOf().toMatch(/Bea\s+via Linear[^]*The export times out\s+It dies after 30 seconds\./);
  expect(page.url()).toBe(url);
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: 'Lax', path: '/doorsill' }]);
});

test("a turn's plan, diff and folded reasoning show in the panel as it works, and never in the thread", async () => {
  await textOf(sidebar).toMatch(/supervisor\s+working/);
  await textOf(panel).toMatch(/1 behind[^]*supervisor message/);
  const edit = { key: 'edit', kind: 'tool_call', title: 'Edit export.ts', status: 'inProgress' } as const;
  await agent.appendToLog(turn.id, [
    { key: 'plan', kind: 'plan', steps: [{ content: 'Stream the rows', status: 'inProgress' }] },
    { key: 'why', kind: 'reasoning', text: 'It buffers everything.' },
    edit,
  ]);
  await textOf(panel).toMatch(/Stream the rows\s+Reasoning\s+Edit export\.ts/);

  const diffs = [{ path: 'export.ts', oldText: 'buffer()\n', newText: 'stream()\n' }];
  await agent.appendToLog(turn.id, [{ ...edit, status: 'completed', diffs }]);
  await textOf(panel).toMatch(/-buffer\(\)\s+\+stream\(\)/);
  expect(await panel.getByText('Edit export.ts').count()).toBe(1);
  await press('Reasoning Reasoning');
  await textOf(panel).toContain('It buffers everything.');
  expect(await thread.innerText()).not.toMatch(/Stream the rows|buffer/);
});

test('an ask is answered by pressing an option, and the agent hears it', async () => {
  await agent.useTool('ask', { questions: [{ text: 'Which format?', options: ['CSV', 'Parquet'] }] }, topicId);
  await agent.completeTurn(turn.id);
  await textOf(sidebar).toMatch(/Needs you\s+1[^]*supervisor\s+waiting/);
  await press('Parquet');
  turn = await nextTurn(agent);
  expect(texts(turn)).toEqual(['> Which format?\n\nParquet']);
  await textOf().toContain('Answered by alice');
  await textOf(panel).toContain('Caught up');
});

test('several questions are answered together, by option or in words', async () => {
  const questions = [{ text: 'Zip it?', options: ['Yes', 'No'] }, { text: 'Called what?' }];
  const { askId } = await agent.useTool<{ askId: string }>('ask', { questions }, topicId);
  await press('Yes');
  await page.getByPlaceholder('Your answer').fill('rows.zip');
  await press('Answer');
  expect(await agent.getAsk(askId, 60)).toMatchObject({ answers: ['Yes', 'rows.zip'] });
  await page.getByPlaceholder('Your answer').waitFor({ state: 'hidden' });
});

test('a permission takes only its options, and reaches the turn that waits for it', async () => {
  const options = [{ value: 'allow', label: 'Allow once' }, { value: 'deny' }];
  const ask = await agent.askPermission(turn.id, 'rm', { text: 'Run `rm -r build`?', options });
  await textOf().toContain('Asks for permission');
  expect(await thread.getByRole('textbox').count()).toBe(0);
  await press('Allow once');
  expect(await agent.getAsk(ask.id, 60)).toMatchObject({ answers: ['allow'], answeredBy: 'alice' });
});

test('Stop ends the turn, and Linear is told', async () => {
  await press('Stop');
  expect(await agent.heartbeat(turn.id, 60)).toEqual({ cancelled: true });
  await textOf().toContain('Stopped by alice in Doorsill');
  expect((await answersIn(sessionId, turn)).at(-1)?.body).toMatch(/stop/i);
});

test('a reply typed with the keyboard alone resumes the topic, and its mention calls another agent in', async () => {
  await page.keyboard.press('r');
  await page.keyboard.type('Go on, with @bil');
  await page.getByRole('option', { name: 'billing' }).waitFor();
  await page.keyboard.press('Enter');
  await page.keyboard.type('please.');
  await page.keyboard.press('Enter');
  for (const hearer of [agent, billing]) {
    turn = await nextTurn(hearer);
    expect(texts(turn)).toEqual(['Go on, with @billing please.']);
    await hearer.completeTurn(turn.id, hearer === agent ? "Done:\n\n```js\nconst as = 'rows';\n```" : undefined);
  }
  await expect.poll(() => thread.locator('.hljs-string').allInnerTexts()).toEqual(["'rows'"]);
  await expect.poll(() => composer.inputValue()).toBe('');
});

test('after a lost connection the thread catches up with no gap or repeat, and the draft is kept', async () => {
  await agent.postMessage(topicId, 'Note 0');
  await textOf().toContain('Note 0');
  await composer.fill('Half a thought');
  proxy.leadTo(undefined);
  await page.getByText('Reconnecting').waitFor();
  await composer.press('Enter');
  await page.getByText('Not sent.').waitFor();

  // More than a page of them.
  const notes = Array.from({ length: 61 }, (_, index) => `Note ${index}`);
  for (const note of notes.slice(1)) await agent.postMessage(topicId, note);
  proxy.leadTo(serveUrl);
  await page.getByText('Reconnecting').waitFor({ state: 'hidden' });
  await expect.poll(() => thread.getByText(/^Note \d+$/).allInnerTexts()).toEqual(notes);

  await page.reload();
  expect(await composer.inputValue()).toBe('Half a thought');
  await press('Show earlier messages');
  await expect.poll(() => thread.getByText(/^Note \d+$/).allInnerTexts()).toEqual(notes);
});

test('a new message does not move what somebody has scrolled back to read', async () => {
  const note = thread.getByText('Note 20', { exact: true });
  await note.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const before = await note.boundingBox();
  await agent.postMessage(topicId, 'One more.');
  await textOf().toContain('One more.');
  expect((await note.boundingBox())?.y).toBeCloseTo(before!.y, -1);
});

test('the draft that was kept is posted once when it is sent again', async () => {
  await press('Send');
  await expect.poll(() => composer.inputValue()).toBe('');
  turn = await nextTurn(agent);
  expect(texts(turn)).toEqual(['Half a thought']);
});

test('parked work shows on the home page with its cause, and Retry offers it again', async () => {
  await sidebar.getByRole('link', { name: 'Needs you' }).click();
  await page.getByText('Nothing needs you').waitFor();
  await setFailedAttempts(agent, 4);
  await agent.failTurn(turn.id, 'Out of credit.');
  await outcomeOf(turn);
  await textOf(page.getByRole('region', { name: 'Parked work' })).toMatch(/Half a thought[^]*Out of credit\./);
  await press('Retry');
  turn = await nextTurn(agent);
  expect(texts(turn)).toEqual(['Half a thought']);
  await page.getByText('Nothing needs you').waitFor();
});

test('a topic at its cap shows on the home page, and one press resumes it', async () => {
  await agent.completeTurn(turn.id);
  await db.query('UPDATE topics SET is_at_cap = true, automatic_turns = 25');
  await press('Say “Carry on”');
  turn = await nextTurn(agent);
  expect(texts(turn)).toEqual(['Carry on.']);
  await page.getByText('Nothing needs you').waitFor();
});

test('a topic is marked unread until it has been opened', async () => {
  await agent.completeTurn(turn.id, 'Carrying on.');
  await textOf(sidebar).toMatch(/\d\s+unread/);
  await page.keyboard.press('j');
  await textOf().toContain('Carrying on.');
  await expect.poll(() => sidebar.innerText()).not.toContain('unread');
});

test('search finds an early message by its words, and opens the topic there', async () => {
  await page.keyboard.press('/');
  await page.keyboard.type('dies after');
  await page.getByRole('option', { name: /Bea in ENG-1/ }).waitFor();
  await page.keyboard.press('Enter');
  await textOf(page.locator('[data-sought=true]')).toContain('It dies after');
  expect(await thread.innerText()).not.toContain('Carrying on.');
  await press('Show later messages');
  await textOf().toContain('Carrying on.');
});

test('a hand-off moves the topic, and its page follows it', async () => {
  await press('Hand off');
  await page.getByLabel('To the Manager').selectOption('billing');
  await page.getByRole('dialog').getByRole('button', { name: 'Hand off' }).click();
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  turn = await nextTurn(billing);
  expect(turn.topic.id).toBe(topicId);
  await textOf().toContain('@alice handed this topic off.');
  await page.getByRole('textbox', { name: 'Message @billing' }).waitFor();
});

test('a new topic is started from the keyboard', async () => {
  await page.keyboard.press('c');
  await page.keyboard.type('Release notes');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Draft them.');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Release notes' }).waitFor();
  expect(await nextTurn(agent)).toMatchObject({ topic: { name: 'Release notes' } });
});

test('a member is shown no Operations, and a revoked sign-in empties the open page', async () => {
  await page.goto(`${proxy.url}/operations`);
  await page.getByText('Operations is for admins').waitFor();
  await admin.signOutUser('alice');
  await page.getByRole('heading', { name: 'Sign in to Doorsill' }).waitFor();
  expect(await page.content()).not.toMatch(/Release notes|billing/);
});

test('the link that start prints signs an admin in, once', async () => {
  const link = /Sign in, once +(\S+)/.exec(started.stderr)![1]!;
  await signInBy(page, link);
  expect(page.url()).toBe(`${proxy.url}/`);
  await textOf(sidebar).toContain('Operations');

  await sidebar.getByRole('link', { name: 'admin' }).click();
  await press('Sign out');
  await page.getByRole('heading', { name: 'Sign in to Doorsill' }).waitFor();
  await page.goto(link);
  await textOf(page.getByRole('alert')).toContain('This link has been used');
});

test('the app also loads where the prefix is kept, with or without its slash, and where there is none', async () => {
  for (const path of ['/doorsill', `/doorsill/topics/${topicId}`, '/operations/agents']) {
    await page.goto(serveUrl + path);
    expect(await page.getByRole('heading').innerText()).toBe('Sign in to Doorsill');
  }
});
