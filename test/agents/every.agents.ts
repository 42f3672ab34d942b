// What each of the real agent programs must do, against a scripted model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../support/runner-scenes.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { offlineAgents } from './offline.js';
import { type AgentName, agentScene } from './scene.js';

const doorsill = await sharedDeployment(longLease);
const { github, linear } = doorsill;
const lastInLinear = (sessionId: string) => linear.session(sessionId).activities.at(-1)?.content;

describe.each(Object.keys(offlineAgents) as AgentName[])('%s', (name) => {
  test('takes a delegation to a pull request, and answers its review in the same conversation after a restart', async () => {
    const { run, delegate, model, tools, repository, worktree, reply, person, ask, logOf } = await agentScene(
      doorsill,
      name,
    );
    const first = await run(['--allow', 'read,edit']);
    model.willAnswer(
      async () => tools.write(join(await worktree(), 'NOTES.md'), 'A note.\n'),
      tools.unconfinedShell('git add NOTES.md && git commit -qm "Add a note" && git push -q origin HEAD'),
      tools.doorsill('create_pull_request', { title: 'Add a note' }),
      { text: 'I opened the pull request.' },
    );
    const { sessionId, topic } = await delegate('Please add a note.');

    // The edit is allowed and our own tool needs nobody, so the push is the only ask.
    const { id, questions } = await ask(topic);
    expect(questions[0]!.text).toContain('git push');
    await person.answerAsk(id, ['allow']);
    expect(await reply(topic)).toBe('I opened the pull request.');
    await expect
      .poll(() => linear.session(sessionId).activities.map(({ content }) => content.body))
      .toContain('I opened the pull request.');
    const [pullRequest] = github.artifacts(repository.name);
    expect(await repository.git('show', `${pullRequest!.branch}:NOTES.md`)).toBe('A note.');
    await expect.poll(async () => JSON.stringify(await logOf(topic))).toContain('A note.');

    const onPullRequest = { repo: repository.name, kind: 'pull_request', number: pullRequest!.number };
    model.willAnswer(tools.doorsill('create_comment', { ...onPullRequest, body: 'Will do.' }), { text: 'I answered.' });
    const review = github.review(pullRequest!, { verdict: 'changes_requested', body: 'Please rename the file.' });
    for (const webhook of review) await github.deliver(webhook);
    expect(await reply(topic, 2)).toBe('I answered.');
    expect(JSON.stringify(github.artifact(pullRequest!).comments)).toContain('Will do.');
    await first.stop();

    // A resumed session must ask too.
    const second = await run(['--allow', 'read,edit']);
    model.willAnswer(tools.unconfinedShell('git push origin HEAD:main'), { text: 'I remember.' });
    await person.postMessage(topic, 'Are you still there?');
    await person.answerAsk((await ask(topic)).id, ['allow']);
    expect(await reply(topic, 3)).toBe('I remember.');
    expect(model.requests.at(-1)).toMatch(/Please add a note.*rename the file.*still there/s);
    expect(model.requests.at(-1)).not.toContain('The conversation so far');
    expect([...first.log, ...second.log].filter(({ level }) => Number(level) >= 40)).toEqual([]);
  });

  test('with --allow read, asks before a command, and does not run it when denied', async () => {
    const { run, delegate, model, tools, repository, ask, ended } = await agentScene(doorsill, name);
    await run(['--allow', 'read']);
    model.willAnswer(tools.unconfinedShell('git push origin HEAD:pushed'), { text: 'I may not push.' });
    const { sessionId, topic } = await delegate('Please push.');

    await ask(topic);
    await expect
      .poll(() => lastInLinear(sessionId))
      .toMatchObject({ type: 'elicitation', body: expect.stringContaining('git push') });
    await linear.deliver(linear.prompt(sessionId, 'deny'));
    expect(await ended(topic)).toMatchObject({ state: 'completed' });
    await expect
      .poll(() => lastInLinear(sessionId))
      .toMatchObject({ type: 'response', body: expect.stringMatching(/I may not push|was denied/) });
    expect(repository.tipOf('pushed')).toBeUndefined();
  });

  test('with --allow edit, writes nothing outside its directory unasked', async () => {
    const { run, delegate, model, tools, ask, ended, person } = await agentScene(doorsill, name);
    // Codex counts the usual temporary directory as its own.
    const outside = join(scratchFolder('/var/tmp'), 'astray.txt');
    await run(['--allow', 'read,edit']);
    model.willAnswer(tools.write(outside, 'Astray.\n'), { text: 'I may not.' });
    const { topic } = await delegate('Please write.');

    // Gemini CLI refuses by itself.
    if (name !== 'gemini') await person.answerAsk((await ask(topic)).id, ['deny']);
    expect(await ended(topic)).toMatchObject({ state: 'completed' });
    expect(existsSync(outside)).toBe(false);
  });

  test("logs a failed command's output", async () => {
    const { run, delegate, model, tools, reply, logOf } = await agentScene(doorsill, name);
    await run(['--allow', 'all']);
    model.willAnswer(tools.unconfinedShell('echo "$((6 * 7)) tests failed"; exit 1'), { text: 'They fail.' });
    const { topic } = await delegate('Please test.');

    expect(await reply(topic)).toBe('They fail.');
    await expect
      .poll(() => logOf(topic))
      .toContainEqual(expect.objectContaining({ output: expect.stringContaining('42 tests failed') }));
  });

  test.each(['Stop in Linear', 'killing the runner'])('%s ends its command', async (ending) => {
    const { run, delegate, model, tools, longCommand, longCommandPid } = await agentScene(doorsill, name);
    const runner = await run(['--allow', 'all']);
    model.willAnswer(tools.unconfinedShell(longCommand));
    const { sessionId } = await delegate('Please wait.');

    const pid = await longCommandPid();
    if (ending === 'killing the runner') await runner.stop('SIGKILL');
    else await linear.deliver(linear.prompt(sessionId, 'Stop', { signal: 'stop' }));
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test("defers a review's turn at a 429, and hears the review again", async () => {
    const { run, delegate, model, tools, repository, reply, replies, ended, tryNow } = await agentScene(doorsill, name);
    const { pullRequest } = github.openPullRequest(repository.name);
    await run(['--allow', 'read']);
    model.willAnswer(
      tools.doorsill('subscribe', { repo: repository.name, kind: 'pull_request', number: pullRequest.number }),
      { text: 'Watching.' },
    );
    const { sessionId, topic } = await delegate('Please watch it.');
    await reply(topic);

    model.fault = 'rate limit';
    for (const webhook of github.review(pullRequest, { verdict: 'changes_requested', body: 'Please rename it.' }))
      await github.deliver(webhook);
    expect(await ended(topic, 2)).toMatchObject({ deferral: expect.anything(), error: null });

    model.willAnswer({ text: 'Renamed.' });
    model.fault = undefined;
    await tryNow();
    await reply(topic, 2);
    expect(await replies(topic)).toEqual(['Watching.', 'Renamed.']);
    expect(model.requests.at(-1)).toContain('Please rename it.');
    expect(
      JSON.stringify(linear.session(sessionId).activities.filter(({ content }) => content.type === 'response')),
    ).not.toMatch(/too many/i);
  });
});
