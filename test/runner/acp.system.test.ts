import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, runnerScene, script } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

describe('a turn', () => {
  test('is answered by the final message, and the work before it goes to the turn log', async () => {
    const { run, acp, start, reply, ended, person } = await runnerScene(doorsill);
    const diff = { path: 'a.ts', oldText: 'one', newText: 'two' };
    const call = { toolCallId: 'ünusual\nid', title: 'Edit a.ts', rawInput: 'a.ts' };
    const plan = (status: string) => ({
      sessionUpdate: 'plan',
      entries: [{ content: 'Fix', priority: 'high', status }],
    });
    run(acp());
    const topic = await start(
      script(
        ['update', plan('in_progress')],
        ['think', 'It is '],
        ['think', 'a typo.'],
        ['say', 'Let me look.'],
        ['update', { sessionUpdate: 'tool_call', ...call }],
        [
          'update',
          { sessionUpdate: 'tool_call_update', ...call, status: 'completed', content: [{ type: 'diff', ...diff }] },
        ],
        ['print', 'a warning'],
        ['say', 'I have brok'],
        ['say', 'Fixed ', { _meta: { reset: true } }],
        ['say', 'it.'],
        ['update', plan('completed')],
      ),
    );

    expect(await reply(topic)).toBe('Fixed it.');
    const { id } = await ended(topic);
    const logged = async (stderr: boolean) =>
      (await person.readLog(id)).filter(({ kind }) => (kind === 'output') === stderr);
    await expect
      .poll(() => logged(false))
      .toMatchObject([
        { kind: 'plan', steps: [{ content: 'Fix', status: 'completed' }] },
        { kind: 'reasoning', text: 'It is a typo.' },
        { kind: 'narration', text: 'Let me look.' },
        { kind: 'tool_call', title: 'Edit a.ts', status: 'completed', input: 'a.ts', diffs: [diff] },
      ]);
    await expect.poll(() => logged(true)).toMatchObject([{ text: 'a warning' }]);
  });

  test('that ends at a limit or a refusal says so, and one that errs or cancels itself fails', async () => {
    const { run, acp, start, reply, ended, person } = await runnerScene(doorsill);
    run(acp());
    const topic = await start(script(['say', 'Half.'], ['end', 'max_tokens']));
    expect(await reply(topic)).toMatch(/^Half\.\n\n.*limit on tokens/);
    await person.postMessage(topic, script(['end', 'max_turn_requests']));
    expect(await reply(topic, 2)).toContain('limit on model requests');
    await person.postMessage(topic, script(['end', 'refusal']));
    expect(await reply(topic, 3)).toContain('refused');

    await person.postMessage(topic, script(['end', 'cancelled']));
    const erring = await start(script(['fail', -32603, 'Out of quota']));
    expect(await ended(topic, 4)).toMatchObject({ state: 'failed', error: expect.stringContaining('cancelled') });
    expect(await ended(erring)).toMatchObject({ state: 'failed', error: expect.stringContaining('Out of quota') });
  });
});

describe('a topic', () => {
  test('keeps one warm agent and one session, and no prompt opens with what a person wrote', async () => {
    const { run, acp, start, reply, person, recorded } = await runnerScene(doorsill);
    run(acp());
    const topic = await start('/logout');
    await reply(topic);
    await person.postMessage(topic, '/clear');
    await reply(topic, 2);

    const [first, second] = recorded('session/prompt');
    expect(second).toMatchObject({ pid: first!.pid, sessionId: first!.sessionId });
    expect(second!.text).not.toContain('/logout');
    expect([first!.text, second!.text]).toEqual([expect.stringMatching(/^You are/), expect.stringMatching(/^You are/)]);
  });

  test('waits unleased while the runner is full', async () => {
    const { run, acp, start, reply, seen, open, turns, person } = await runnerScene(doorsill);
    const topics = [];
    for (const name of ['a', 'b', 'c']) topics.push(await start(script(['waitFor', name], ['say', name])));
    run([...acp(), '--concurrency', '2']);

    expect((await seen('waiting', 1)).pid).not.toBe((await seen('waiting', 2)).pid);
    expect(await person.getTopic(topics[2]!)).toMatchObject({ working: false, inbox: { pending: 1 } });
    ['a', 'c'].forEach(open);
    expect(await reply(topics[2]!)).toBe('c');
    expect(await turns(topics[1]!)).toMatchObject([{ state: 'open' }]);
  });

  test('is resumed after its idle agent is reaped', async () => {
    const { run, acp, start, reply, seen, person } = await runnerScene(doorsill);
    run([...acp('resume', 'load'), '--keep-warm', '1s']);
    const topic = await start('The first message.');
    await reply(topic);
    const { pid, sessionId } = await seen('session/prompt');
    await expect.poll(() => isRunning(pid)).toBe(false);

    await person.postMessage(topic, 'The second.');
    expect(await seen('session/resume')).toMatchObject({ sessionId, mcpServers: [{ name: 'doorsill' }] });
    expect((await seen('session/prompt', 2)).text).not.toContain('The first message.');
  });

  test('is loaded after a restart with the replay ignored, and rebuilt when the agent has lost it', async () => {
    const { run, acp, start, reply, seen, ended, person, directory } = await runnerScene(doorsill);
    let runner = run(acp('load'));
    const topic = await start('The first message.');
    await reply(topic);
    const { sessionId } = await seen('session/prompt');
    await runner.stop();

    runner = run(acp('load'));
    await person.postMessage(topic, script(['think', 'New.'], ['say', 'Loaded.']));
    expect(await reply(topic, 2)).toBe('Loaded.');
    expect(await seen('session/prompt', 2)).toMatchObject({ sessionId, text: expect.not.stringContaining('first') });
    await runner.stop();
    expect(await person.readLog((await ended(topic, 2)).id)).toMatchObject([{ text: 'New.' }]);

    rmSync(join(directory, sessionId));
    run(acp('load'));
    await person.postMessage(topic, script(['say', 'Rebuilt.']));
    expect(await reply(topic, 3)).toBe('Rebuilt.');
    expect((await seen('session/prompt', 3)).text).toMatch(/^The conversation so far.*first message.*Loaded\./s);
  });

  test('is rebuilt, at no cost, when an agent that cannot resume dies between turns', async () => {
    const { run, acp, start, reply, seen, turns, person } = await runnerScene(doorsill);
    run(acp());
    const topic = await start('The first message.');
    await reply(topic);
    const { pid } = await seen('session/prompt');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);

    await person.postMessage(topic, 'The second.');
    await reply(topic, 2);
    expect((await seen('session/prompt', 2)).text).toMatch(/The first message.*Done\..*The second/s);
    expect(await turns(topic)).toMatchObject([{ state: 'completed' }, { state: 'completed' }]);
  });
});

describe("Doorsill's tools", () => {
  test("are handed to the agent, and a call belongs to the agent's topic", async () => {
    const { run, acp, start, reply } = await runnerScene(doorsill);
    const runner = run(acp());
    const topic = await start(script(['tool', 'post_message', { text: 'From a tool.' }], ['say', 'Done.']));
    expect([await reply(topic), await reply(topic, 2)]).toEqual(['From a tool.', 'Done.']);
    await runner.stop();
    expect(runner.output).not.toContain('never listed');
  });

  test('that the agent never lists bring a warning', async () => {
    const { run, acp, start } = await runnerScene(doorsill);
    const runner = run(acp());
    await start('Hello.');
    await expect.poll(() => runner.output).toContain("The agent never listed Doorsill's tools");
  });

  test('are withheld, with a warning, from an agent that has no MCP over HTTP', async () => {
    const { run, acp, start, reply, recorded } = await runnerScene(doorsill);
    const runner = run(acp('no-http'));
    await reply(await start('Hello.'));
    expect(recorded('session/new').at(-1)).toMatchObject({ mcpServers: [] });
    expect(runner.output).toContain('takes no MCP server over HTTP');
  });
});
