import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, isRunning, runnerScene, untouched } from '../support/runner-scenes.js';
import { longLease, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { call, installGemini, offlineGemini } from './offline-gemini.js';

const bin = installGemini();
const doorsill = await sharedDeployment(longLease);
const { github, linear } = doorsill;
const supervisor = await doorsill.addAgent('supervisor');

test('Gemini CLI takes a delegation, subscribes, and hears a review in the same conversation, even after a restart', async () => {
  const { run, directory, person, reply, ended } = await runnerScene(doorsill, supervisor);
  const gemini = offlineGemini(bin, directory);
  const { pullRequest } = github.openPullRequest(github.createRepository());
  const { repo, number } = pullRequest;
  gemini.willAnswer(
    [
      { text: '**Planning**\nIt needs watching.', thought: true },
      { text: 'I will subscribe.' },
      call('mcp_doorsill_subscribe', { provider: 'github', repo, kind: 'pull_request', number }),
    ],
    [{ text: 'I am watching it.' }],
    [call('mcp_doorsill_create_comment', { provider: 'github', repo, kind: 'pull_request', number, body: 'Will do.' })],
    [{ text: 'I answered the review.' }],
  );
  const first = run(gemini.flags, gemini.settings);

  const { sessionId } = await turnScenes(doorsill).delegate('Please see this pull request through.');
  const topic = (await person.listTopics())[0]!.id;
  expect(await reply(topic)).toBe('I am watching it.');
  await expect.poll(() => linear.session(sessionId).activities.at(-1)?.content.body).toBe('I am watching it.');
  expect(await supervisor.listSubscriptions()).toContainEqual(
    expect.objectContaining({ repo, number, topicId: topic }),
  );
  const { id } = await ended(topic);
  await expect
    .poll(async () => (await person.readLog(id)).filter(({ kind }) => kind !== 'output'))
    .toMatchObject([
      { kind: 'reasoning', text: expect.stringContaining('It needs watching.') },
      { kind: 'narration', text: 'I will subscribe.' },
      { kind: 'tool_call', status: 'completed' },
    ]);

  const review = github.review(pullRequest, { verdict: 'changes_requested', body: 'Please rename the flag.' });
  for (const webhook of review) await github.deliver(webhook);
  expect(await reply(topic, 2)).toBe('I answered the review.');
  expect(JSON.stringify(github.artifact(pullRequest).comments)).toContain('Will do.');
  await first.stop();

  gemini.willAnswer([{ text: 'I remember.' }]);
  const second = run(gemini.flags, gemini.settings);
  await person.postMessage(topic, 'Are you still there?');
  expect(await reply(topic, 3)).toBe('I remember.');

  const chats = gemini.chats().filter((chat) => chat.includes('You are @supervisor'));
  expect(chats).toEqual([expect.stringMatching(/see this pull request through.*rename the flag.*still there/s)]);
  expect(chats[0]).not.toContain('The conversation so far');
  expect([...first.log, ...second.log].filter(({ level }) => Number(level) >= 40)).toEqual([]);
});

test.each(['a stop', 'killing the runner'])(
  'Gemini CLI edits under --allow, asks a person before a shell command, and %s ends that command',
  async (ending) => {
    const { run, directory, person, start, ask, turns } = await runnerScene(doorsill);
    const gemini = offlineGemini(bin, directory);
    const [notes, pidFile] = [join(directory, 'notes.txt'), join(directory, 'pid')];
    gemini.willAnswer(
      [call('write_file', { file_path: notes, content: 'A note.\n' })],
      [call('run_shell_command', { command: `sh -c 'echo $$ > ${pidFile}; exec sleep 150'` })],
    );
    const runner = run([...gemini.flags, '--allow', 'edit'], gemini.settings);
    const topic = await start('Write a note, then wait.');

    const { id, questions } = await ask(topic);
    expect(questions[0]!.text).toContain('sleep 150');
    expect(readFileSync(notes, 'utf8')).toBe('A note.\n');
    const [turn] = await turns(topic);
    await expect
      .poll(() => person.readLog(turn!.id))
      .toContainEqual(expect.objectContaining({ diffs: [expect.objectContaining({ newText: 'A note.\n' })] }));

    await person.answerAsk(id, ['allow']);
    const pid = await eventually(() => (existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8'))) || undefined);
    await (ending === 'a stop' ? person.stopTopic(topic) : runner.stop('SIGKILL'));
    await expect.poll(() => isRunning(pid)).toBe(false);
  },
);

test('Gemini CLI with no API key gives one clear message, and costs waiting work nothing', async () => {
  const { run, directory, start, inbox } = await runnerScene(doorsill);
  const gemini = offlineGemini(bin, directory);
  gemini.willAnswer();
  await start('Waiting work.');
  const runner = run(gemini.flags, { ...gemini.settings, GEMINI_API_KEY: undefined });

  expect(await runner.exited).toBe(1);
  expect(runner.stderr).toMatch(/^The agent needs a login\..*\n$/);
  expect(await inbox()).toEqual(untouched);
});
