import { expect, onTestFinished, test } from 'vitest';
import type { LinearBehaviour } from '../../../src/platform/settings/config.js';
import { type AskLinear, createAsker } from '../../../src/providers/linear/ask.js';
import { createLinearCaller } from '../../../src/providers/linear/client.js';
import { findOrOpenSession } from '../../../src/providers/linear/open-session.js';
import { readRecentWork } from '../../../src/providers/linear/recent.js';
import { sendToSession } from '../../../src/providers/linear/session-origin.js';
import { startLinearStandIn } from '../../../src/stand-ins/linear/stand-in.js';

const behaviour: LinearBehaviour = { status: 'status', triggers: ['sessions', 'comments'], triggerLabel: 'agent' };

async function connect() {
  const linear = await startLinearStandIn();
  onTestFinished(linear.close);
  const { clientId, clientSecret } = linear.credentials;
  const call = createLinearCaller({
    apiUrl: linear.url,
    clientId,
    clientSecret: { name: 'secret', read: async () => clientSecret },
  });
  const recent = {
    app: { id: linear.appUserId, displayName: 'acmebot' },
    since: new Date(0),
    tally: { requests: 0, notModified: 0 },
  };
  const sweep = (issueIds: string[] = [], ask: AskLinear = createAsker(call)) =>
    readRecentWork({ ...recent, ask }, behaviour, issueIds);
  return { linear, call, sweep };
}

test.each(['unavailable', 'rate-limit', 'refuse', 'unknown-field', 'cut', 'a bug of ours'] as const)(
  'each list in turn that fails by %s costs only that list',
  async (kind) => {
    const { linear, call, sweep } = await connect();
    const [asked, taken, cancelled] = [linear.createIssue(), linear.createIssue(), linear.createIssue()];
    linear.adoptSession('no-opening');
    linear.prompt('no-opening', 'More.');
    linear.comment(asked, '@acmebot Look.');
    linear.createIssue({ labels: ['Agent'] });
    linear.delegateAgain(asked);
    linear.undelegate(taken);
    linear.updateIssue(cancelled, { state: 'Canceled' });
    const all = ['mention', 'follow-up', 'mention', 'delegation', 'update', 'un-delegated', 'cancelled'];

    for (const failing of all.keys()) {
      let calls = 0;
      const found = await sweep([cancelled.id], (...request) => {
        if (calls++ === failing) {
          if (kind === 'a bug of ours') throw new TypeError('Broken.');
          linear.fail({ kind, times: 1 });
        }
        return createAsker(call)(...request);
      });
      expect([
        ...[...found.sessionEvents, ...found.commentEvents].map(({ prompt }) => prompt.role),
        ...found.delegations.map(() => 'update'),
        ...found.stops.map(({ reason }) => reason ?? 'un-delegated'),
      ]).toEqual(all.toSpliced(failing, 1));
      const isRefusedInbox = all[failing] === 'un-delegated' && ['refuse', 'unknown-field'].includes(kind);
      expect([found.failures.length, found.isWhole]).toEqual([1, isRefusedInbox]);
      linear.heal();
      await call(1000, (api) => api('{ viewer { id } }', {}));
    }
  },
);

test("an opening prompt is its session's start and no follow-up, and another app's is nothing", async () => {
  const { linear, sweep } = await connect();
  const delegation = linear.delegate(linear.createIssue(), { opening: 'Start with the tests.' });
  const mention = linear.mention('@acmebot Why?');
  linear.delegateToOtherApp(linear.createIssue());
  expect((await sweep()).sessionEvents.map(({ prompt }) => [prompt.key, prompt.text])).toEqual([
    [`session/${mention.sessionId}`, 'Comment: @acmebot Why?'],
    [`session/${delegation.sessionId}`, 'ENG-1: Test issue\n\nStart with the tests.'],
  ]);
});

test('a follow-up may be held while its session is active, and no longer', async () => {
  const { linear, call, sweep } = await connect();
  const { sessionId } = linear.delegate(linear.createIssue());
  const say = (kind: 'progress' | 'answer') =>
    call(5000, (api) => sendToSession(api, { id: sessionId, topicUrl: '' }, { cause: kind, kind, body: kind }));
  await say('progress');
  linear.followUp(sessionId, 'Held.');
  expect((await sweep()).sessionEvents[1]).toMatchObject({ prompt: { text: 'Held.' }, mayBeHeld: true });
  await say('answer');
  expect((await sweep()).sessionEvents[1]).toMatchObject({ mayBeHeld: false });
});

test('a session that changes between two pages of the look for it is found, and no second one is opened', async () => {
  const { linear, call } = await connect();
  const issue = linear.createIssue();
  const wanted = { issueId: issue.id, appUserId: linear.appUserId, by: null };
  const { sessionId } = (await call(60_000, (api) => findOrOpenSession(api, wanted, null)))!;
  for (let count = 0; count < 50; count++) linear.delegate(linear.createIssue());

  const thought = { agentSessionId: sessionId, content: { type: 'thought', body: 'Received.' } };
  const think = 'mutation Think($input: AgentActivityCreateInput!) { agentActivityCreate(input: $input) { success } }';
  const found = await call(60_000, (api) => {
    const changing = (text, variables) => api(text, variables).finally(() => api(think, { input: thought }));
    return findOrOpenSession(changing, wanted, new Date(0));
  });
  expect([found?.sessionId, linear.sessionIds(issue)]).toEqual([sessionId, [sessionId]]);
});
