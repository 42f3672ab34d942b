import { expect, test } from 'vitest';
import { doorsillAccount } from '../../src/accounts/account.js';
import { calledHandles, decideReception } from '../../src/conversations/recipients.js';

const person = { id: 'ann', kind: 'user' };
const bridge = { id: 'bridge', kind: 'system' };
const [host, guest] = [
  { id: 'host', kind: 'agent' },
  { id: 'guest', kind: 'agent' },
];
const running = { agentId: 'host', isStopped: false, stoppedAtMs: null };
const stopped = { agentId: 'host', isStopped: true, stoppedAtMs: 1000 };

test.each([
  ['a person', { author: person }, ['b']],
  ['an agent', { author: host }, ['b']],
  ['promise 5: text from an origin', { author: bridge }, []],
  ["Doorsill's note", { author: doorsillAccount }, []],
  ['a message with named recipients', { author: person, onlyTo: [] }, []],
])('whom a mention by %s calls', (_who, message, handles) => {
  expect(calledHandles({ ...message, text: 'Ask @b.' })).toEqual(handles);
});

test.each([
  ["goes to the topic's agent", { author: person }, [], ['host'], []],
  ['also goes to those it calls, as guests', { author: person }, ['guest'], ['host', 'guest'], ['guest']],
  ["goes once to the topic's agent if it calls that", { author: person }, ['host'], ['host'], []],
  ['never goes to its author', { author: host }, ['host', 'guest'], ['guest'], ['guest']],
  ["from a guest goes to the topic's agent", { author: guest }, [], ['host'], []],
  ['goes only to named recipients', { author: person, onlyTo: ['guest'] }, [], ['guest'], ['guest']],
  ['can go to nobody', { author: doorsillAccount, onlyTo: [] }, [], [], []],
])('a message %s', (_rule, message, called, agentIds, guestIds) => {
  expect(decideReception(message, running, called)).toMatchObject({ agentIds, guestIds });
});

test.each([
  ['a person now', { author: person }, stopped, 'pending', 'person', true],
  ['a prompt after the stop', { author: bridge, sourceAt: new Date(1001) }, stopped, 'pending', 'person', true],
  ['a prompt at the stop', { author: bridge, sourceAt: new Date(1000) }, stopped, 'dropped', 'person', false],
  [
    'a late prompt, after work resumed',
    { author: bridge, sourceAt: new Date(1) },
    { ...stopped, isStopped: false },
    'dropped',
    'person',
    false,
  ],
  ['an agent', { author: guest }, stopped, 'pending', 'machine', false],
  ['a hand-off note', { author: doorsillAccount, sourceAt: new Date(0) }, stopped, 'pending', 'machine', false],
  ['a person where nothing was stopped', { author: person }, running, 'pending', 'person', false],
])('what a stop does to a message from %s', (_who, message, topic, itemState, causedBy, liftsStop) => {
  expect(decideReception(message, topic, [])).toMatchObject({ itemState, causedBy, liftsStop });
});
