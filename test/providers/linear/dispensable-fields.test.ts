import { afterAll, expect, test } from 'vitest';
import type { LinearBehaviour } from '../../../src/platform/settings/config.js';
import { readLinearWebhook } from '../../../src/providers/linear/webhook.js';
import { startLinearStandIn } from '../../../src/stand-ins/linear/stand-in.js';
import { linearFixture, linearFixtureNames } from '../../support/linear-fixtures.js';
import { pathsIn, replaced } from '../../support/mutations.js';

const linear = await startLinearStandIn();
afterAll(linear.close);
const behaviour: LinearBehaviour = { status: 'status', triggers: ['sessions', 'comments'], triggerLabel: 'bug' };
const issue = linear.createIssue();
const parent = linear.comment(issue, 'First.').commentId;
const botActor = { type: 'integration', name: 'Helpdesk' };
const delegation = linear.delegate(issue);

const bodies = Object.entries({
  ...Object.fromEntries(linearFixtureNames.map((name) => [name, linearFixture(name)])),
  'a reply from an integration': linear.comment(issue, '@acmebot Look.', {
    parent,
    botActor,
    quotedText: 'This',
    externalUser: { id: 'e1', name: 'Eve' },
  }).body,
  'a session with an opening prompt': delegation.body,
  "a delegation's update": delegation.issueWebhook.body,
  "an un-delegation's update": linear.undelegateQuietly(issue).body,
  'a cancellation': linear.updateIssue(issue, { state: 'Canceled' }).body,
});

/** All that a webhook can be refused over: what it is, what it is about, and what a person said. */
function needed({ type, action, agentActivity }: Record<string, unknown>): string[] {
  const isStop = (agentActivity as { signal?: string } | undefined)?.signal === 'stop';
  const text = isStop ? ['agentActivity.signal'] : ['agentActivity.content', 'agentActivity.content.body'];
  const prompt = action === 'prompted' ? ['agentActivity', 'agentActivity.id', ...text] : [];
  const own = {
    AgentSessionEvent: ['agentSession', 'agentSession.id', ...prompt],
    AppUserNotification: ['notification'],
    Issue: ['data', 'data.id'],
    Comment: ['data', 'data.id', 'data.body'],
  }[String(type)];
  return ['type', 'action', 'webhookTimestamp', ...(own ?? [])];
}

/** Which kinds of work the body gives, or why it gives none. */
function outcomeOf(body: unknown, now: unknown): string {
  try {
    const read = readLinearWebhook(body, Number(now), behaviour);
    const kinds = ['session', 'alert', 'change', 'trigger', 'delegation', 'undelegation'].filter((kind) => read[kind]);
    return `work: ${kinds.join(' ')}`;
  } catch (error) {
    return String(error);
  }
}

test.each(bodies)('%s is taken whatever the type of each field that we can do without', (_name, body) => {
  const usual = outcomeOf(body, body.webhookTimestamp);
  expect(usual).toMatch(/^work: /);
  const faults = pathsIn(body)
    .filter((path) => !needed(body).includes(path.join('.')))
    .flatMap((path) =>
      ['text', 7, true, ['text'], { odd: 1 }, null, undefined].flatMap((value) => {
        const outcome = outcomeOf(replaced(body, path, value), body.webhookTimestamp);
        // What an update changed decides which work it gives. A label is known by its time, or else left to the sweep.
        const saysWhatChanged = /^updatedFrom|^data\.(delegateId|state|labels|updatedAt)\b/.test(path.join('.'));
        const losesNothing = usual.split(' ').every((word) => outcome.includes(word));
        const isTaken = outcome.startsWith('work: ') && (losesNothing || saysWhatChanged);
        return isTaken ? [] : `${path.join('.')} = ${JSON.stringify(value)}: ${outcome}`;
      }),
    );
  expect(faults).toEqual([]);
});

test('an unreadable field of an issue is left out, and not reported as emptied', () => {
  const fixture = linearFixture('issue-update-title');
  const body = [['description'], ['labels'], ['team']].reduce<unknown>(
    (all, path) => replaced(all, ['data', ...path], 7),
    fixture,
  );
  const fields = { title: expect.any(String), body: undefined, labels: undefined, team: undefined };
  expect(readLinearWebhook(body, fixture.webhookTimestamp)).toMatchObject({
    change: { artifact: { observation: { fields } } },
  });
});
