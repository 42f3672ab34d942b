// How the real agent programs wait out a model's trouble, take a steer and count what they use.
import { describe, expect, test } from 'vitest';
import { eventually, untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { tokensPerAnswer } from './model/step.js';
import { offlineAgents } from './offline.js';
import { type AgentName, agentScene } from './scene.js';

const doorsill = await sharedDeployment(longLease);
const { linear } = doorsill;

describe.each(Object.keys(offlineAgents) as AgentName[])('%s', (name) => {
  test('waits while it is out of credit and while its model is away, then goes on in the same conversation', async () => {
    const { run, start, model, person, reply, replies, ended, wait, tryNow, inbox } = await agentScene(doorsill, name);
    await run(['--allow', 'read']);
    model.willAnswer({ text: 'Noted.' });
    const topic = await start('Remember the heron.');
    await reply(topic);

    model.fault = 'no credit';
    await person.postMessage(topic, 'Which bird was it?');
    expect(await wait()).toMatchObject({ topic: null, reason: expect.stringMatching(/credit|limit/) });
    model.fault = 'outage';
    await tryNow();
    expect(await ended(topic, 3)).toMatchObject({ deferral: expect.anything(), error: null });
    expect(await inbox()).toEqual(expect.arrayContaining(untouched));

    model.fault = undefined;
    model.willAnswer({ text: 'A heron.' });
    await tryNow();
    await reply(topic, 2);
    expect(await replies(topic)).toEqual(['Noted.', 'A heron.']);
    expect(model.requests.at(-1)).toMatch(/Remember the heron.*Which bird/s);
    expect(model.requests.at(-1)).not.toContain('The conversation so far');
  });

  test('fails a turn whose own request is bad, and holds no other work', async () => {
    const { run, start, model, ended, waits } = await agentScene(doorsill, name);
    await run(['--allow', 'read']);
    model.forbiddenWords = 'A malformed wish.';
    const topic = await start(model.forbiddenWords);

    expect(await ended(topic)).toMatchObject({ state: 'failed', error: expect.stringContaining('malformed') });
    expect(await waits()).toEqual([]);
  });

  test('is charged for what the model served, once, across a restart', async () => {
    const { run, start, model, tools, person, reply, turns } = await agentScene(doorsill, name);
    const first = await run(['--allow', 'all']);
    // OpenCode counts only a turn's last request, so its tokens are known only if it calls no tool.
    model.willAnswer(name === 'opencode' ? [] : tools.shell('true'), { text: 'One.' });
    const topic = await start('Please count.');
    await reply(topic);
    await person.postMessage(topic, 'Again.');
    await reply(topic, 2);
    await first.stop();
    await run(['--allow', 'all']);
    await person.postMessage(topic, 'Once more.');
    await reply(topic, 3);

    const { usage } = await person.getTopic(topic);
    const answers = usage.outputTokens! / tokensPerAnswer.outputTokens;
    // Only Claude counts its side jobs, and the last of them can end after the turn.
    expect(answers).toBeGreaterThanOrEqual(name === 'opencode' ? 3 : 4);
    expect(answers).toBeLessThanOrEqual(model.requests.length + (name === 'claude' ? model.sideJobs : 0));
    expect(usage).toMatchObject({
      inputTokens: answers * tokensPerAnswer.inputTokens,
      cachedTokens: answers * tokensPerAnswer.cachedTokens,
    });

    const used = (await turns(topic)).map((turn) => turn.usage!);
    expect(used.map((one) => one.model)).toEqual(Array(3).fill(expect.stringMatching(/claude|gpt|gemini|scripted/)));
    // Every answer is alike, so each turn pays the same for a token.
    const prices = used.map(({ costUsd, outputTokens }) => costUsd && (costUsd / outputTokens!).toPrecision(3));
    expect(new Set(prices).size).toBe(1);
    expect(Boolean(prices[0])).toBe(name === 'claude' || name === 'opencode');
    expect(usage.costUsd).not.toBe(0);
  });
});

test.each(['claude', 'codex'] as const)('%s hears a message in mid-turn, and answers it in that turn', async (name) => {
  const { run, delegate, model, tools, reply, turns, logOf, open, directory, person } = await agentScene(
    doorsill,
    name,
  );
  await run(['--allow', 'all']);
  const command = `until [ -e ${directory}/go ]; do sleep 0.1; done`;
  model.willAnswer(tools.shell(command), { text: 'Tabs it is.' });
  const { sessionId, topic } = await delegate('Please format it.');
  const inLog = (words: string) => eventually(async () => JSON.stringify(await logOf(topic)).match(words) ?? undefined);

  await inLog('until');
  await linear.deliver(linear.prompt(sessionId, 'Use tabs, please.'));
  await inLog('passed to the agent');
  open('go');

  expect(await reply(topic)).toBe('Tabs it is.');
  expect(model.requests.at(-1)!.match(/Use tabs, please/g)).toHaveLength(1);
  expect(await turns(topic)).toMatchObject([{ state: 'completed' }]);
  await expect.poll(async () => (await person.getTopic(topic)).inbox.pending).toBe(0);
});
