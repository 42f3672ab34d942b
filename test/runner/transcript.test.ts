// The frames here are modelled on those of the releases that the short names install.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import type { LogEntry } from '../../src/client/index.js';
import { Transcript } from '../../src/runner/acp-transcript.js';
import { readNotification, readUpdate } from '../../src/runner/agents/index.js';

const say = (text: string, more = {}) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'text', text },
  ...more,
});
const call = (more = {}) => ({ sessionUpdate: 'tool_call', toolCallId: 'c1', title: 'npm test', ...more });
const callUpdate = (more = {}) => ({ sessionUpdate: 'tool_call_update', toolCallId: 'c1', ...more });
const threadIs = (type: string) => ({
  sessionUpdate: 'session_info_update',
  _meta: { codex: { threadStatus: { type } } },
});
const printed = (data: string) => callUpdate({ _meta: { terminal_output_delta: { data, terminal_id: 'c1' } } });

function hear(...updates: object[]) {
  const entries = new Map<string, Partial<LogEntry>>();
  const transcript = new Transcript({
    put: (entry) => void entries.set(entry.key, entry),
    write: (kind, text) => void entries.set(`${entries.size}`, { kind, text }),
    endPassages: () => undefined,
  });
  for (const event of (updates as SessionUpdate[]).flatMap(readUpdate)) transcript.noteEvent(event);
  return { transcript, log: [...entries.values()] };
}

test('an answer stays the reply when only tool calls follow it', () => {
  const { transcript } = hear(say('Looking.'), call(), say('Fixed it.'), call({ toolCallId: 'c2' }), say('\n'));
  expect(transcript.takeReply()).toBe('Fixed it.');
});

test('the reply says so when the agent stops at a denial, and not when it goes on', () => {
  function afterDenial(...updates: object[]): string {
    const { transcript } = hear(say('I will push.'), call());
    transcript.noteDenial();
    for (const update of updates as SessionUpdate[]) transcript.hear(update);
    return transcript.takeReply();
  }
  expect(afterDenial(callUpdate({ status: 'failed' }))).toMatch(/^I will push\.\n\n_The agent stopped when .* denied/);
  expect(afterDenial(say('I may not.'))).toBe('I may not.');
  expect(afterDenial(call({ toolCallId: 'c2' }))).toBe('I will push.');
});

test('work with no message and no tool call has failed, unless the agent gave a reason for stopping', () => {
  const thought = { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hm.' } };
  expect(() => hear().transcript.takeReply()).toThrow('no message and no tool call');
  expect(() => hear(thought, say(' ')).transcript.takeReply()).toThrow('no message and no tool call');
  expect(hear(call()).transcript.takeReply()).toBe('');
  expect(hear().transcript.takeReply('It refused.')).toBe('It refused.');
});

test('a second stretch of work in a turn does not pass on the strength of the first', () => {
  const { transcript } = hear(call(), say('The tests pass.'));
  transcript.takeReply();
  expect(() => transcript.takeReply()).toThrow('no message');
});

test("Codex's message after a system error is the cause of a failure, and not a reply", () => {
  const { transcript } = hear(threadIs('active'), call(), threadIs('systemError'), say('429 Too Many Requests'));
  expect(() => transcript.takeReply()).toThrow(/reported an error.*429 Too Many Requests/s);
  expect(hear(threadIs('active'), say('Done.'), threadIs('idle')).transcript.takeReply()).toBe('Done.');
});

test("the output of Codex's commands is logged with the call, and a long one keeps its end", () => {
  const failed = callUpdate({ status: 'failed', rawOutput: { exit_code: 1 } });
  expect(hear(call(), printed('1 passed\n'), printed('1 failed\n'), failed).log).toMatchObject([
    { status: 'failed', output: '1 passed\n1 failed\n' },
  ]);
  const [long] = hear(call(), printed('ok\n'.repeat(9000)), printed('1 failed\n')).log;
  expect(long).toMatchObject({ output: expect.stringMatching(/^….{15000,15999}$/s) });
  expect(long).toMatchObject({ output: expect.stringMatching(/1 failed\n$/) });
});

test("OpenCode's to-dos are the plan", () => {
  const todos = ['completed', 'in_progress', 'pending', 'cancelled'].map((status) => ({ content: status, status }));
  const { log } = hear(
    call({ title: 'todowrite', rawInput: {} }),
    callUpdate({ title: 'todowrite', rawInput: { todos } }),
  );
  expect(log.find(({ kind }) => kind === 'plan')).toMatchObject({
    steps: [{ status: 'completed' }, { status: 'inProgress' }, { status: 'pending' }],
  });
});

test("Claude's notices are logged, and are no part of the reply", () => {
  const notice = say('**Notice:** a hook ran.', { _meta: { claudeCode: { kind: 'informational', level: 'notice' } } });
  const { transcript, log } = hear(notice, say('Fixed '), notice, say('it.'), notice);
  expect(transcript.takeReply()).toBe('Fixed it.');
  expect(log).toEqual(Array(3).fill({ kind: 'output', text: '**Notice:** a hook ran.\n' }));
  expect(() => hear(notice).transcript.takeReply()).toThrow('no message');
});

test.each([
  [{ type: 'system', subtype: 'session_state_changed', state: 'requires_action' }, [{ is: 'working' }]],
  [{ type: 'system', subtype: 'session_state_changed', state: 'idle' }, [{ is: 'idle' }]],
  [
    { type: 'system', subtype: 'background_tasks_changed', tasks: [{}, { ambient: true }] },
    [{ is: 'background', tasks: 1 }],
  ],
  [
    {
      type: 'result',
      subtype: 'success',
      is_error: true,
      result: 'API Error: 429',
      origin: { kind: 'task-notification' },
    },
    [{ is: 'failure', cause: 'API Error: 429' }],
  ],
  [{ type: 'result', subtype: 'success', is_error: true, origin: { kind: 'human' } }, []],
  [{ type: 'result', subtype: 'success', is_error: false, result: 'Done.' }, []],
])("Claude's message %j means %j", (message, events) => {
  expect(readNotification('_claude/sdkMessage', { sessionId: '1', message })).toEqual(events);
});
