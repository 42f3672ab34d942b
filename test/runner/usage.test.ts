// The frames here are modelled on those of the releases that the short names install.
import { describe, expect, test } from 'vitest';
import { UsageMeter } from '../../src/runner/acp-usage.js';
import { knownAgents, readNotification } from '../../src/runner/agents/index.js';
import type { AgentEvent } from '../../src/runner/agents/known-agent.js';
import { nothingUsed } from '../../src/runner/usage.js';

const cost = (amount: number, currency = 'USD'): AgentEvent => ({
  is: 'update',
  update: { sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount, currency } },
});

test.each([
  ['a new session', 0, [[cost(0.1), cost(0.2)], [cost(0.3)]], [0.2, 0.1]],
  ['a resumed session', 5, [[cost(5.5)], [cost(5.5)]], [0.5, 0]],
  ['a session from before costs were kept', undefined, [[cost(5.5)], [cost(6)]], [undefined, 0.5]],
  ['a total that has fallen', 5, [[cost(2)], [cost(3)]], [undefined, 1]],
  ['a turn that gives no cost', 0, [[cost(1)], [], [cost(3)]], [1, undefined, 2]],
  ['another currency', 0, [[cost(7, 'credits')]], [undefined]],
  ['a model with no price', 0, [[cost(0)]], [undefined]],
  ['a negative total', 0, [[cost(-1)]], [undefined]],
])('with %s, each turn is charged only for what it added', (_name, costUsd, turns, expected) => {
  const meter = new UsageMeter(costUsd === undefined ? {} : { costUsd });
  const charges = turns.map((events) => {
    for (const event of events) meter.hear(event);
    return meter.take().usage.costUsd;
  });
  expect(charges).toEqual(expected);
});

test.each([
  ['claude', { inputTokens: 90, cachedWriteTokens: 10, cachedReadTokens: 30, outputTokens: 20 }],
  ['codex', { inputTokens: 100, cachedReadTokens: 30, outputTokens: 20, thoughtTokens: 5 }],
  ['opencode', { inputTokens: 100, cachedReadTokens: 30, outputTokens: 15, thoughtTokens: 5 }],
  ['gemini', { inputTokens: 130, cachedReadTokens: 30, outputTokens: 15, thoughtTokens: 5 }],
] as const)("%s's tokens are put in common terms", (name, usage) => {
  const meter = new UsageMeter(nothingUsed, 'chosen', knownAgents[name]);
  meter.notePrompt({ usage, _meta: { quota: { model_usage: [{ model: 'used' }] } } });
  expect(meter.take().usage).toEqual({ inputTokens: 100, cachedTokens: 30, outputTokens: 20, model: 'used' });
});

test.each([[null], [{ inputTokens: 0, outputTokens: 0 }], [{ inputTokens: 'many' }]])(
  'the count %j is unknown',
  (usage) => {
    const meter = new UsageMeter(nothingUsed);
    meter.notePrompt({ usage });
    expect(meter.take().usage).toEqual({});
  },
);

test("OpenCode's tokens are unknown after a tool call, since it counts only the last request", () => {
  const meter = new UsageMeter(nothingUsed, undefined, knownAgents.opencode);
  meter.hear({ is: 'update', update: { sessionUpdate: 'tool_call', toolCallId: 'c1', title: 'bash' } });
  meter.hear(cost(1));
  meter.notePrompt({ usage: { inputTokens: 100, outputTokens: 20 } });
  expect(meter.take().usage).toEqual({ costUsd: 1 });
});

describe("Claude's running totals", () => {
  const before = { costUsd: 2, inputTokens: 200, outputTokens: 20, cachedTokens: 0 };
  const requests = (count: number) => ({
    costUsd: count,
    inputTokens: count * 100,
    outputTokens: count * 10,
    cachedTokens: 0,
  });

  test.each([
    ['count a subagent, which the prompt does not', 5, 1, requests(3)],
    ['count a prompt that fails', 3, undefined, requests(1)],
    ['are charged whole if they began again with this turn', 3, 3, requests(3)],
    ["give way to the prompt's own count if they lost some", 2, 1, { inputTokens: 100, outputTokens: 10 }],
  ])('%s', (_name, inSession, inPrompt, expected) => {
    const meter = new UsageMeter(before);
    const model = { ...requests(inSession), cacheReadInputTokens: 0, cacheCreationInputTokens: 0 };
    const message = { type: 'result', is_error: false, modelUsage: { model } };
    for (const event of [...readNotification('_claude/sdkMessage', { message }), cost(inSession)]) meter.hear(event);
    if (inPrompt) meter.notePrompt({ usage: requests(inPrompt) });
    expect(meter.take().usage).toEqual(expected);
  });
});

test('a saved cost is forgotten when the totals go back in a turn that gives none', () => {
  const meter = new UsageMeter({ costUsd: 5, inputTokens: 900 });
  meter.hear({ is: 'totals', totals: { inputTokens: 100 } });
  expect(meter.take().charged).toEqual({ inputTokens: 100 });
});
