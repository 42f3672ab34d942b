// What is particular to the real agents, played by the scripted one. `npm run test:agents` runs the real programs.
import { describe, expect, test } from 'vitest';
import { isRunning, runnerScene, script, type Step, untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

describe('at the start', () => {
  test.each([
    ['claude', 'read', 'default'],
    ['codex', 'read', 'read-only'],
    ['codex', 'read,edit', 'workspace-write'],
  ])('%s with --allow %s is put in the mode %s, and again when it is resumed', async (agent, allow, mode) => {
    const { run, acp, start, reply, person, recorded } = await runnerScene(doorsill);
    const flags = [...acp(agent, 'resume'), '--allow', allow];
    const runner = run(flags);
    const topic = await start('One.');
    await reply(topic);
    await runner.stop();
    run(flags);
    await person.postMessage(topic, 'Two.');
    await reply(topic, 2);

    const modeIn = ({ pid }: { pid: number }) => recorded('mode').find((set) => set.pid === pid)?.value;
    expect(recorded('session/prompt').map(modeIn)).toEqual([mode, mode]);
    expect(recorded('session/resume')).toHaveLength(1);
  });

  test('OpenCode with --allow is started with the setting that makes it ask', async () => {
    const { run, acp, start, reply, recorded } = await runnerScene(doorsill);
    run([...acp('opencode'), '--allow', 'read']);
    await reply(await start('Hello.'));
    expect(recorded('session/new').at(-1)).toMatchObject({
      environment: { OPENCODE_CONFIG_CONTENT: expect.stringContaining('"bash":"ask"') },
    });
  });

  test('without --allow the agent keeps its mode, and the runner says who decides', async () => {
    const { run, acp, start, reply, recorded } = await runnerScene(doorsill);
    const runner = run(acp('claude'));
    await reply(await start('Hello.'));
    expect(recorded('mode')).toEqual([]);
    expect(runner.output).toContain('a model checks its commands and edits, and no person is asked');
  });

  test.each([
    ['no-key', /^The agent needs a login/],
    ['one-mode', /^--allow needs the agent's mode default, and it offers auto/],
  ])('Claude with %s is refused before any work is leased', async (trait, message) => {
    const { run, acp, start, inbox, turns } = await runnerScene(doorsill);
    const topic = await start('Waiting work.');
    const runner = run([...acp('claude', trait), '--allow', 'read']);
    expect(await runner.exited).toBe(1);
    expect(runner.stderr).toMatch(message);
    expect([await inbox(), await turns(topic)]).toEqual([untouched, []]);
  });
});

describe('work that an agent begins between turns', () => {
  const state = (now: string): Step => [
    'notify',
    '_claude/sdkMessage',
    { message: { type: 'system', subtype: 'session_state_changed', state: now } },
  ];
  const inBackground = (...steps: Step[]) =>
    script(['later', ['waitFor', 'woken'], ...steps], ['say', 'Tests are running.']);
  const edit: Step = ['permission', { kind: 'edit', title: 'Edit a.ts' }];

  test('is a turn of its own, with its log, its asks and its reply, even when the runner is full', async () => {
    const { run, acp, start, reply, open, ask, seen, ended, person, recorded } = await runnerScene(doorsill);
    run([...acp('claude'), '--concurrency', '1']);
    const topic = await start(
      inBackground(state('running'), ['say', 'Two failed.'], edit, ['say', 'Fixed.'], state('idle')),
    );
    await reply(topic);
    await start(script(['waitFor', 'never']));
    await seen('waiting', 2);
    open('woken');

    await person.answerAsk((await ask(topic)).id, ['allow']);
    expect(await reply(topic, 2)).toBe('Fixed.');
    const { id } = await ended(topic, 2);
    await expect.poll(() => person.readLog(id)).toMatchObject([{ text: 'Two failed.' }, { title: 'Edit a.ts' }]);
    expect(recorded('permission')).toMatchObject([{ chosen: 'id-allow_once' }]);
    expect(recorded('session/prompt')).toHaveLength(2);
  });

  test('ends at a stop, whether that comes during the work or before it', async () => {
    const { run, acp, start, reply, open, ask, person, recorded } = await runnerScene(doorsill);
    run(acp('claude'));
    const [before, during] = [await start(inBackground(edit)), await start(inBackground(edit))];
    await Promise.all([reply(before), reply(during)]);
    await person.stopTopic(before);
    open('woken');
    await ask(during);
    await person.stopTopic(during);

    await expect.poll(() => recorded('waiting').map(({ pid }) => isRunning(pid))).toEqual([false, false]);
    expect(recorded('permission').filter(({ chosen }) => chosen !== 'cancelled')).toEqual([]);
  });

  test('that fails is put to the agent again, as a prompt', async () => {
    const { run, acp, start, reply, open, ended, seen } = await runnerScene(doorsill);
    const error = { type: 'result', is_error: true, result: 'API Error: 400', origin: { kind: 'task-notification' } };
    run(acp('claude', 'resume'));
    const topic = await start(
      inBackground(state('running'), ['notify', '_claude/sdkMessage', { message: error }], state('idle')),
    );
    await reply(topic);
    open('woken');
    expect(await ended(topic, 2)).toMatchObject({ state: 'failed', error: expect.stringContaining('400') });
    // The second prompt tried the model in a blank session.
    expect((await seen('session/prompt', 3)).text).toContain('left running in the background');
  });
});

test('an agent that cancels its turn at a denial, as Codex does, has not failed', async () => {
  const { run, acp, start, reply, ask, person } = await runnerScene(doorsill);
  run(acp('codex'));
  const topic = await start(script(['permission', { kind: 'execute', title: 'git push' }], ['end', 'cancelled']));
  await person.answerAsk((await ask(topic)).id, ['deny']);
  expect(await reply(topic)).toContain('stopped when its tool call was denied');
});

test('a line that cannot be read is logged, and fails the turn at once if the turn waits for it', async () => {
  const { run, acp, start, reply, ended, person } = await runnerScene(doorsill);
  const runner = run(acp());
  const topic = await start(
    script(
      ['line', 'Loading plugins…'],
      ['line', 'retrying after {"id":"req_1","error":{"type":"overloaded"}}'],
      ['line', '{"jsonrpc":"2.0","id":null,"error":{"code":-32700}}'],
      ['update', { sessionUpdate: 'agent_message_chunk', content: 7 }],
      ['say', 'Done.'],
    ),
  );
  expect(await reply(topic)).toMatch(/^Done\.\n\n_Some of what the agent said could not be read/);
  const { id } = await ended(topic);
  await expect
    .poll(() => person.readLog(id))
    .toMatchObject([{ text: expect.stringMatching(/Loading plugins.*"content":7/s) }]);
  expect(runner.output).toContain('Could not read a line from the agent');

  const glued = 'warning: {"jsonrpc":"2.0","id":3,"result":{"stopReason":"end_turn"}}';
  await person.postMessage(topic, script(['line', glued], ['waitFor', 'never']));
  expect(await ended(topic, 2)).toMatchObject({ state: 'failed', error: expect.stringContaining(glued) });
});

test.each(['a stop', 'killing the runner'])(
  "%s ends a command that has left the agent's process group",
  async (ending) => {
    const { run, acp, start, seen, person } = await runnerScene(doorsill);
    const runner = run(acp('opencode'));
    const topic = await start(script(['child', { detached: true }], ['waitFor', 'never']));
    const { pid } = await seen('child');
    await (ending === 'a stop' ? person.stopTopic(topic) : runner.stop('SIGKILL'));
    await expect.poll(() => isRunning(pid)).toBe(false);
  },
);
