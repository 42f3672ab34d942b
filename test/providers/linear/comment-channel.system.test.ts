import { describe, expect, test } from 'vitest';
import { getAsk } from '../../../src/conversations/asks.js';
import { transaction } from '../../../src/platform/postgres/database.js';
import { announcePullRequest } from '../../../src/subscriptions/pull-requests.js';
import { deferTurn } from '../../../src/turns/defer-turn.js';
import { type SessionLane, sessionLane } from '../../support/session-lane.js';
import { said, seenIn, sessionScenes } from '../../support/session-scenes.js';

const commentsOnly = await sessionLane({ LINEAR_TRIGGERS: 'comments', LINEAR_TRIGGER_LABEL: 'Agent' });
const both = await sessionLane({ LINEAR_TRIGGERS: 'sessions,comments' });
const sessionsOnly = await sessionLane();

/** A new Manager's issue, and its comments as a person sees them. */
async function issueIn(lane: SessionLane) {
  const { agent, issue } = await sessionScenes(lane).ownedIssue();
  const comments = () => lane.linear.comments(issue);
  return {
    agent,
    issue,
    comments,
    reactions: (index = 0) => comments()[index]?.reactions,
    replies: () =>
      comments()
        .filter(({ author }) => author === 'Acme Bot')
        .map(({ body, parentId }) => ({ parentId, text: body.replace(/\n\n\[Open in Doorsill\]\(.*\)$/, '') })),
  };
}

describe('with comments alone', () => {
  const { linear, db, deliver, send } = commentsOnly;

  test('a mention gets eyes, then the answer in its thread and a tick', async () => {
    const { agent, issue, comments, reactions, replies } = await issueIn(commentsOnly);
    const mention = linear.comment(issue, 'Why is this slow, @AcmeBot?', { by: 'Grace' });
    await deliver(mention, mention);
    const turn = await agent.take();
    expect(turn).toMatchObject({
      topic: { name: issue.identifier },
      items: [{ message: { author: 'linear', onBehalfOf: 'Grace', text: 'Why is this slow, @AcmeBot?' } }],
    });
    expect([reactions(), replies()]).toEqual([['eyes'], []]);

    await agent.complete(turn, 'No index.');
    expect(reactions()).toEqual(['white_check_mark']);
    expect(replies()).toEqual([{ parentId: comments()[0]?.id, text: 'No index.' }]);
  });

  test('a wait is told in the thread once, and neither it nor news meanwhile gets a tick', async () => {
    const { agent, issue, reactions, replies } = await issueIn(commentsOnly);
    await deliver(linear.comment(issue, '@AcmeBot Fix it.'));
    const { id, topic } = await agent.take();
    await commentsOnly.wake(await deferTurn(db, agent, id, { reason: 'Out of quota.', scope: 'topic' }));
    await send();
    await transaction(db, (tx) => announcePullRequest(tx, topic.id, { repo: 'a/b', number: 1, url: 'https://a.test' }));
    await sessionScenes(commentsOnly).tell(topic.id);
    expect([reactions(), replies()]).toMatchObject([['eyes'], [{ text: expect.stringContaining('Out of quota') }]]);
  });

  test("a mention in a reply gets the reaction itself, and the answer goes under the thread's first comment", async () => {
    const { agent, issue, comments, reactions, replies } = await issueIn(commentsOnly);
    linear.comment(issue, 'A thread.');
    const root = comments()[0]!.id;
    await deliver(linear.comment(issue, 'https://linear.app/acme/profiles/acmebot look', { parent: root }));
    await agent.answer();
    expect([reactions(0), reactions(1)]).toEqual([[], ['white_check_mark']]);
    expect(replies()).toEqual([{ parentId: root, text: 'Done.' }]);
  });

  test('parked work gets a cross, and the error as its answer', async () => {
    const { agent, issue, reactions, replies } = await issueIn(commentsOnly);
    await deliver(linear.comment(issue, '@acmebot Try.'));
    await agent.park();
    expect(reactions()).toEqual(['x']);
    expect(replies()).toMatchObject([{ text: expect.stringContaining('parked') }]);
  });

  test.each(['commentCreate', 'reactionCreate', 'reactionDelete'])(
    'an answer is posted once although %s seems to fail',
    async (operation) => {
      const { agent, issue, reactions, replies } = await issueIn(commentsOnly);
      await deliver(linear.comment(issue, '@acmebot Look.'));
      linear.fail({ kind: 'fail-after-write', operation, times: 1 });
      await agent.answer();
      await send();
      expect([reactions(), replies().length]).toEqual([['white_check_mark'], 1]);
    },
  );

  test('an ask is put in the thread, and a mention there answers it', async () => {
    const { agent, issue, comments, replies } = await issueIn(commentsOnly);
    await deliver(linear.comment(issue, '@acmebot Clean up.'));
    const ask = await agent.askPermission(await agent.take());
    expect(replies()[0]?.text).toBe('Run it?\n\n- allow: Allow once\n- deny\n\nTo answer, reply and mention me.');
    const parent = comments()[0]!.id;
    await deliver(linear.comment(issue, '@acmebot allow', { parent, by: 'Someone Else' }));
    await deliver(linear.comment(issue, '@acmebot allow'));
    expect((await getAsk(db, ask.id)).ask.state).toBe('open');
    await deliver(linear.comment(issue, '@acmebot deny', { parent }));
    expect((await getAsk(db, ask.id)).ask.answers).toEqual(['deny']);
  });

  test.each([
    ['a quote', '> @acmebot do it\n\nThey said.'],
    ['inline code', 'Write `@acmebot` to call it.'],
    ['a code block', '```\n@acmebot do it\n```'],
    ['an address', 'Mail ops@acmebot.example'],
    ['a longer name', '@acmebot2 do it'],
    ['a mention of someone else', '@grace do it'],
  ])('%s calls nobody', async (_what, body) => {
    const { agent, issue, reactions } = await issueIn(commentsOnly);
    await deliver(linear.comment(issue, body));
    expect([await agent.poll(), reactions()]).toEqual([undefined, []]);
  });

  test("the app's own answer calls nobody, though it mentions the app", async () => {
    const { agent, issue } = await issueIn(commentsOnly);
    await deliver(linear.comment(issue, '@acmebot How do I call you?'));
    await agent.answer('Write @acmebot in a comment.');
    await deliver(linear.commentWebhooks(issue)[1]!);
    expect(await agent.poll()).toBeUndefined();
  });

  test('adding the label delegates the issue once, and other changes do not', async () => {
    const { agent, issue, replies } = await issueIn(commentsOnly);
    await deliver(linear.updateIssue(issue, { labels: ['Bug'], title: 'Slow search' }));
    expect(await agent.poll()).toBeUndefined();

    const labelled = linear.updateIssue(issue, { labels: ['Bug', 'agent'] });
    await deliver(labelled, labelled, linear.updateIssue(issue, { labels: ['agent'] }));
    await deliver(linear.updateIssue(issue, { description: 'Later.' }));
    expect(linear.issue(issue).reactions).toEqual(['eyes']);
    expect(said(await agent.answer())).toEqual([`${issue.identifier}: Slow search`]);
    expect(linear.issue(issue)).toMatchObject({ state: 'In Progress', reactions: ['white_check_mark'] });
    expect(replies()).toEqual([{ parentId: null, text: 'Done.' }]);
  });

  test('a session is closed with the reason, and its mention is still taken as a comment', async () => {
    const { agent, issue } = await issueIn(commentsOnly);
    const mention = linear.mention('@acmebot Look.', { issue });
    await deliver(mention, mention.commentWebhook);
    expect(seenIn(linear, mention.sessionId)).toEqual({
      status: 'complete',
      activities: [expect.stringMatching(/^response: .*LINEAR_TRIGGERS/)],
    });
    expect(said(await agent.take())).toEqual(['@acmebot Look.']);
  });
});

describe('with both channels, one mention makes one message', () => {
  const { linear, deliver, receive, send } = both;

  test.each(['the session first', 'the comment first', 'both at once'])('and one answer, with %s', async (order) => {
    const { agent, issue, replies, reactions } = await issueIn(both);
    const mention = linear.mention('@acmebot Look.', { issue });
    const webhooks = [mention, mention.commentWebhook];
    if (order === 'both at once') await Promise.all(webhooks.map(receive)).then(send);
    else await deliver(...(order === 'the session first' ? webhooks : webhooks.reverse()));

    expect((await agent.answer()).items).toHaveLength(1);
    expect(seenIn(linear, mention.sessionId).activities).toEqual(['thought', 'action: Working', 'response: Done.']);
    expect(replies().map(({ text }) => text)).toEqual(['Done.']);
    expect(reactions()).not.toContain('eyes');
  });

  test('when it is a follow-up in a session', async () => {
    const { agent, prompt } = await sessionScenes(both).delegated();
    const followUp = prompt('@acmebot More.');
    await deliver(followUp.commentWebhook!, followUp);
    expect(said(await agent.take())).toEqual(['Fix it.', '@acmebot More.']);
  });
});

test('by default a comment calls nobody', async () => {
  const { agent, issue } = await issueIn(sessionsOnly);
  await sessionsOnly.deliver(sessionsOnly.linear.comment(issue, '@acmebot Look.'));
  expect(await agent.poll()).toBeUndefined();
});
