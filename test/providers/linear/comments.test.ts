import { afterAll, expect, test } from 'vitest';
import type { LinearBehaviour } from '../../../src/platform/settings/config.js';
import { createAsker } from '../../../src/providers/linear/ask.js';
import { createLinearCaller } from '../../../src/providers/linear/client.js';
import { commentsOf } from '../../../src/providers/linear/normalise.js';
import { issueQuery } from '../../../src/providers/linear/queries.js';
import { readLinearWebhook } from '../../../src/providers/linear/webhook.js';
import { startLinearStandIn, type Webhook } from '../../../src/stand-ins/linear/stand-in.js';

const linear = await startLinearStandIn();
afterAll(linear.close);
const { clientId, clientSecret } = linear.credentials;
const ask = createAsker(
  createLinearCaller({
    apiUrl: linear.url,
    clientId,
    clientSecret: { name: 'secret', read: async () => clientSecret },
  }),
);
const behaviour: LinearBehaviour = { status: 'status', triggers: ['sessions', 'comments'], triggerLabel: undefined };
const read = ({ body }: Pick<Webhook, 'body'>) => readLinearWebhook(body, Number(body.webhookTimestamp), behaviour);
const helpdesk = { type: 'integration', name: 'Helpdesk' };

async function listed(id: string) {
  const { issue } = await ask(issueQuery, { id, comments: 10 });
  return issue.comments.nodes.flatMap((comment) => commentsOf(comment, comment.url));
}

test.each([
  ["a bot's name", { botActor: helpdesk }, { author: 'Helpdesk', body: 'Wrong.', by: { isBot: true } }],
  [
    'the person that a bot writes for',
    { botActor: { ...helpdesk, userDisplayName: 'Eve' } },
    { author: 'Eve via Helpdesk' },
  ],
  ['an author in another tool', { externalUser: { id: 'e1', name: 'Eve' } }, { author: 'Eve', by: { isBot: false } }],
  ['the passage that it is about', { quotedText: 'One\nTwo' }, { body: 'About this passage:\n> One\n> Two\n\nWrong.' }],
])('a comment brings %s, by webhook and by read alike', async (_what, options, expected) => {
  const issue = linear.createIssue();
  const webhook = linear.comment(issue, 'Wrong.', options);
  expect(read(webhook)).toMatchObject({ change: { artifact: { observation: { comments: [expected] } } } });
  expect(await listed(issue.id)).toMatchObject([expected]);
});

test('a reply brings the comment that it answers, to subscribers and as a prompt', async () => {
  const issue = linear.createIssue();
  const parent = linear.comment(issue, 'Use UTC?').commentId;
  const context = `In reply to comment ${parent}:\n> Use UTC?`;
  const body = `${context}\n\n@acmebot Do that.`;
  expect(read(linear.comment(issue, '@acmebot Do that.', { parent }))).toMatchObject({
    change: { artifact: { observation: { comments: [{ body }] } } },
    trigger: { prompt: { text: '@acmebot Do that.', context } },
  });
  expect((await listed(issue.id))[0]).toMatchObject({ body });
});

test('a comment whose botActor is not JSON is still heard', () => {
  const { body } = linear.comment(linear.createIssue(), 'Hello.');
  expect(read({ body: { ...body, data: { ...(body.data as object), botActor: '{' } } })).toMatchObject({
    change: { artifact: { observation: { comments: [{ body: 'Hello.', by: { isBot: true } }] } } },
  });
});

test("a session's placeholder is no comment and no context, but a person's comment in its words is", async () => {
  const issue = linear.createIssue();
  linear.prompt(linear.delegate(issue).sessionId, 'More.');
  const words = linear.comments(issue)[0]!.body;
  linear.comment(issue, words);
  expect(read(linear.commentWebhooks(issue)[0]!)).toMatchObject({ drop: 'unused_change' });
  expect((await listed(issue.id)).map(({ body }) => body)).toEqual([words, 'More.']);
});

test.each([
  [undefined, 'Context.'],
  ['Start with the tests.', 'Context.\n\nStart with the tests.'],
])('the opening prompt %j gives a delegation the text %j', (opening, text) => {
  const created = linear.delegate(linear.createIssue(), { promptContext: 'Context.', opening });
  expect(read(created)).toMatchObject({ session: { prompt: { role: 'delegation', text } } });
});
