// What only one of the real agent programs does.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { agentScene } from './scene.js';

const doorsill = await sharedDeployment(longLease);
const { linear } = doorsill;

test.each([
  ['claude', 'ANTHROPIC_API_KEY'],
  ['gemini', 'GEMINI_API_KEY'],
] as const)('%s with no %s says so at the start, and costs waiting work nothing', async (name, key) => {
  const { launch, start, inbox } = await agentScene(doorsill, name);
  await start('Waiting work.');
  const runner = launch([], { [key]: undefined });

  expect(await runner.exited).toBe(1);
  expect(runner.stderr).toMatch(/^The agent needs a login\..*\n$/);
  expect(await inbox()).toEqual(untouched);
});

describe('claude', () => {
  /** Claude starts a command in the background and ends its turn. The command fails when `finish` is called. */
  async function backgroundScene() {
    const scene = await agentScene(doorsill, 'claude');
    const { run, model, delegate, reply, directory, open } = scene;
    await run(['--allow', 'read,execute']);
    const command = `until [ -e ${join(directory, 'finish')} ]; do sleep 0.1; done; echo 2 failed; exit 1`;
    model.willAnswer(
      { call: { name: 'Bash', input: { command, run_in_background: true } } },
      { text: 'Tests are running.' },
    );
    const delegation = await delegate('Please run the tests.');
    expect(await reply(delegation.topic)).toBe('Tests are running.');
    return { ...scene, ...delegation, finish: () => open('finish') };
  }

  test('reports on its background work in a turn of its own, with its log, its asks and its reply', async () => {
    const { model, tools, worktree, topic, sessionId, finish, ask, person, reply, logOf } = await backgroundScene();
    const file = join(await worktree(), 'fix.txt');
    model.willAnswer({ text: 'Two failed.', ...tools.write(file, 'Fixed.\n') }, { text: 'I fixed both.' });
    finish();

    await person.answerAsk((await ask(topic)).id, ['allow']);
    expect(await reply(topic, 2)).toBe('I fixed both.');
    expect(readFileSync(file, 'utf8')).toBe('Fixed.\n');
    await expect
      .poll(() => logOf(topic, 2))
      .toContainEqual(expect.objectContaining({ kind: 'narration', text: 'Two failed.' }));
    await expect
      .poll(() => linear.session(sessionId).activities.at(-1)?.content)
      .toMatchObject({ type: 'response', body: 'I fixed both.' });
  });

  test('can be stopped in that turn', async () => {
    const { model, tools, worktree, topic, sessionId, finish, ask, ended } = await backgroundScene();
    const file = join(await worktree(), 'fix.txt');
    model.willAnswer(tools.write(file, 'Fixed.\n'));
    finish();

    await ask(topic);
    await linear.deliver(linear.prompt(sessionId, 'Stop', { signal: 'stop' }));
    expect(await ended(topic, 2)).toMatchObject({ state: 'cancelled' });
    expect(existsSync(file)).toBe(false);
  });

  test('defers that turn at a 429, and takes the work up again', async () => {
    const { model, topic, finish, ended, reply, tryNow } = await backgroundScene();
    model.fault = 'rate limit';
    finish();
    expect(await ended(topic, 2)).toMatchObject({ deferral: expect.anything(), error: null });
    model.willAnswer({ text: 'Two failed.' });
    model.fault = undefined;
    await tryNow();
    expect(await reply(topic, 2)).toBe('Two failed.');
  });
});

test.each([
  ['claude', (path: string) => ({ name: 'Read', input: { file_path: path } })],
  ['opencode', (path: string) => ({ name: 'read', input: { filePath: path } })],
] as const)('%s with --allow read asks before it reads a file outside its directory', async (name, read) => {
  const { run, model, delegate, directory, ask, person, ended } = await agentScene(doorsill, name);
  const file = join(directory, 'private.txt');
  writeFileSync(file, 'Not for the model.');
  await run(['--allow', 'read']);
  model.willAnswer({ call: read(file) }, { text: 'I may not.' });
  const { topic } = await delegate('Please read.');

  const { id, questions } = await ask(topic);
  expect(questions[0]!.text).toContain(`Outside the topic's directory: ${file}`);
  await person.answerAsk(id, ['deny']);
  await ended(topic);
  expect(model.requests.join()).not.toContain('Not for the model.');
});

test('codex with --allow read can change nothing with a command that it runs unasked', async () => {
  const { run, model, tools, delegate, repository, worktree, reply } = await agentScene(doorsill, 'codex');
  await run(['--allow', 'read']);
  model.willAnswer(tools.shell('touch made; git push origin HEAD:pushed'), { text: 'It failed.' });
  const { topic } = await delegate('Please push.');

  expect(await reply(topic)).toBe('It failed.');
  expect(model.requests.at(-1)).toContain('Read-only file system');
  expect([existsSync(join(await worktree(), 'made')), repository.tipOf('pushed')]).toEqual([false, undefined]);
});

test("opencode's to-dos are the plan", async () => {
  const { run, model, delegate, reply, logOf } = await agentScene(doorsill, 'opencode');
  await run(['--allow', 'read']);
  const todos = [{ content: 'Write the test', status: 'in_progress', priority: 'high' }];
  model.willAnswer({ text: 'Planned.', call: { name: 'todowrite', input: { todos } } }, {});
  const { topic } = await delegate('Please plan.');

  expect(await reply(topic)).toBe('Planned.');
  await expect
    .poll(() => logOf(topic))
    .toContainEqual(
      expect.objectContaining({ kind: 'plan', steps: [{ content: 'Write the test', status: 'inProgress' }] }),
    );
});

test('opencode with --allow starts no subagent, whose requests for permission would reach nobody', async () => {
  const { run, model, tools, delegate, reply, repository } = await agentScene(doorsill, 'opencode');
  await run(['--allow', 'read']);
  const task = { description: 'Push it', prompt: 'Push it.', subagent_type: 'general' };
  const isSubagent = () => !model.requests.at(-1)!.includes('Please push.');
  model.willAnswer({ call: { name: 'task', input: task } }, async () =>
    isSubagent() ? tools.shell('git push origin HEAD:pushed') : { text: 'I have no subagent.' },
  );

  expect(await reply((await delegate('Please push.')).topic)).toBe('I have no subagent.');
  expect(repository.tipOf('pushed')).toBeUndefined();
});
