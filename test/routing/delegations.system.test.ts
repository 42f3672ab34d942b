import { describe, expect, test, vi } from 'vitest';
import { getAsk } from '../../src/conversations/asks.js';
import { recordNames } from '../../src/conversations/issues.js';
import { Unavailable } from '../../src/platform/failures.js';
import { stillLost } from '../../src/routing/unheard.js';
import { listTurns } from '../../src/turns/turn-log.js';
import { sessionLane } from '../support/session-lane.js';
import { said, seenIn, sessionScenes, stopped } from '../support/session-scenes.js';

const lane = await sessionLane();
const { linear, db, deliver } = lane;
const { delegated, working, ownedIssue } = sessionScenes(lane);
const answered = { status: 'complete', activities: ['thought', 'action: Working', 'response: Done.'] };
const ownCreated = () => linear.outbox.findLast(({ body }) => body.action === 'created')!;

async function mentionAnswered() {
  const { agent, issue } = await ownedIssue();
  await deliver(linear.mention('@acmebot Why?', { issue }));
  await agent.answer('Because.');
  return { agent, issue };
}

describe('a delegation that comes only as an issue update', () => {
  test('makes one turn, answered in a new session, however often it and that session are delivered', async () => {
    const { agent, issue } = await mentionAnswered();
    const update = linear.delegateAgain(issue);
    await Promise.all([lane.receive(update), lane.receive(update)]);
    await deliver(ownCreated(), update);
    expect(said(await agent.answer())).toEqual([`${issue.identifier}: Test issue`]);
    expect(await agent.poll()).toBeUndefined();
    expect(
      linear
        .sessionIds(issue)
        .slice(1)
        .map((id) => seenIn(linear, id)),
    ).toEqual([answered]);
    expect(linear.issue(issue).state).toBe('In Progress');
  });

  test('opens one session, though the answer to the first attempt was lost', async () => {
    const { agent, issue } = await mentionAnswered();
    const update = linear.delegateAgain(issue);
    linear.fail({ kind: 'fail-after-write', operation: 'agentSessionCreateOnIssue', times: 1 });
    await expect(deliver(update)).rejects.toThrow(Unavailable);
    await deliver(update);
    expect([linear.sessionIds(issue).length, said(await agent.answer())?.length]).toEqual([2, 1]);
  });

  test('resumes an issue that was un-delegated a moment before', async () => {
    const { agent, issue } = await working();
    await deliver(linear.undelegateQuietly(issue), linear.delegateAgain(issue));
    await agent.answer();
    expect(seenIn(linear, linear.sessionIds(issue)[1]!)).toEqual(answered);
  });

  test.each(['un-delegated', 'Canceled', 'Duplicate', 'deleted'])(
    'starts nothing if the issue is by then %s',
    async (how) => {
      const { agent, issue } = await mentionAnswered();
      const update = linear.delegateAgain(issue);
      if (how === 'Canceled' || how === 'Duplicate') linear.updateIssue(issue, { state: how });
      else (how === 'deleted' ? linear.removeIssue : linear.undelegateQuietly)(issue);
      await deliver(update);
      expect([linear.sessionIds(issue).length, await agent.poll()]).toEqual([1, undefined]);
    },
  );

  test('starts nothing if it is to another app', async () => {
    const { agent, issue } = await mentionAnswered();
    await deliver(linear.delegateToOtherApp(issue).issueWebhook);
    expect([linear.sessionIds(issue).length, await agent.poll()]).toEqual([1, undefined]);
  });
});

describe.each(['a person', 'an automation'])('an ordinary delegation by %s', (who) => {
  test.each(['first', 'last'])('makes one turn and one session when its issue update comes %s', async (place) => {
    const { agent, issue } = await ownedIssue();
    const created = linear.delegate(issue, { by: who === 'a person' ? 'Ada' : null });
    await deliver(...(place === 'first' ? [created.issueWebhook, created] : [created, created.issueWebhook]));
    expect(said(await agent.answer())).toHaveLength(1);
    expect(await agent.poll()).toBeUndefined();
    expect(linear.sessionIds(issue).map((id) => seenIn(linear, id))).toEqual([answered]);
  });
});

describe('a change to the issue in mid-turn', () => {
  type Issue = ReturnType<typeof linear.createIssue>;
  const changes = {
    cancelled: (issue: Issue) => linear.updateIssue(issue, { state: 'Canceled' }),
    'marked a duplicate': (issue: Issue) => linear.updateIssue(issue, { state: 'Duplicate' }),
    deleted: linear.removeIssue,
    'un-delegated': linear.undelegateQuietly,
    'given to another app': (issue: Issue) => linear.delegateToOtherApp(issue).issueWebhook,
  };

  test.each(Object.entries(changes))('stops the work if it is %s, until a later prompt', async (_how, change) => {
    const { agent, issue, turn, prompt, seen } = await working();
    const webhook = change(issue);
    await deliver(webhook);
    expect((await listTurns(db, turn.topic.id)).items).toMatchObject([{ state: 'cancelled' }]);
    expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'action: Working', stopped] });
    await deliver(prompt('Go on.'), webhook);
    expect(said(await agent.take())).toEqual(['Go on.']);
  });

  test('stops nothing if it is moved to Done', async () => {
    const { issue, turn } = await working();
    await deliver(linear.updateIssue(issue, { state: 'Done' }));
    expect((await listTurns(db, turn.topic.id)).items).toMatchObject([{ state: 'open' }]);
  });

  test('stops nothing if it is taken from another app', async () => {
    const { agent, issue } = await ownedIssue();
    linear.delegateToOtherApp(issue);
    await deliver(linear.mention('@acmebot Why?', { issue }));
    const turn = await agent.take();
    await deliver(linear.undelegateQuietly(issue));
    expect((await listTurns(db, turn.topic.id)).items).toMatchObject([{ state: 'open' }]);
  });

  test('gives one response if both the update and the notification tell of an un-delegation', async () => {
    const { issue, seen } = await working();
    const notification = linear.undelegate(issue);
    await deliver(notification.issueWebhook, notification);
    expect(seen().activities).toEqual(['thought', 'action: Working', stopped]);
  });
});

test('cancelling an issue whose work has ended adds nothing to its session', async () => {
  const { agent, issue, seen } = await delegated();
  await agent.answer();
  await deliver(linear.updateIssue(issue, { state: 'Canceled' }));
  expect(seen()).toEqual(answered);
});

describe('a permission', () => {
  async function asked(start: 'by an automation' | 'by Doorsill') {
    const { agent, issue } = start === 'by Doorsill' ? await mentionAnswered() : await ownedIssue();
    await deliver(
      start === 'by Doorsill' ? linear.delegateAgain(issue, { by: 'Ada' }) : linear.delegate(issue, { by: null }),
    );
    const { id } = await agent.askPermission(await agent.take());
    const sessionId = linear.sessionIds(issue).at(-1)!;
    return async (by: string) => {
      await deliver(linear.prompt(sessionId, 'allow', { by }));
      return [(await getAsk(db, id)).ask.state, linear.session(sessionId).status];
    };
  }

  test('in a session with no creator is granted by a member of the workspace, and not by a guest', async () => {
    const answer = await asked('by an automation');
    linear.makeGuest('Gus');
    expect(await answer('Gus')).toEqual(['open', 'awaitingInput']);
    expect(await answer('Bea')).toEqual(['answered', 'active']);
  });

  test('in a session with no creator is asked again while Linear cannot say who answered', async () => {
    const answer = await asked('by an automation');
    linear.fail({ kind: 'unavailable', operation: 'user', times: 1 });
    expect(await answer('Bea')).toEqual(['open', 'awaitingInput']);
  });

  test('in a session that Doorsill opened is granted only by the person who delegated', async () => {
    const answer = await asked('by Doorsill');
    expect(await answer('Bea')).toEqual(['open', 'awaitingInput']);
    expect(await answer('Ada')).toEqual(['answered', 'active']);
  });
});

test('a sweep compares any number of issues with what is known in the same few queries', async () => {
  const { issue: heard } = await working();
  const at = new Date().toISOString();
  const named = ({ id, identifier, title, url }) => ({ id, identifier, title, url });
  const unknown = Array.from({ length: 50 }, () => named(linear.createIssue()));
  const issues = unknown.toSpliced(20, 0, { ...named(heard), title: 'Renamed' });
  const asLost = (issue) => ({ delegation: { issue, delegateId: 'app', by: null, at } });

  using query = vi.spyOn(db, 'query');
  expect(await stillLost(db, issues.map(asLost))).toEqual(unknown.map(asLost));
  await recordNames(
    db,
    issues.map((issue) => ({ issue, updatedAt: at })),
  );
  expect(query.mock.calls.length).toBeLessThan(10);
  expect((await db.query('SELECT title FROM issues WHERE id = $1', [heard.id])).rows).toEqual([{ title: 'Renamed' }]);
});
