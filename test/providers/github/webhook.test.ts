import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import type { ForgeEvent, HostWebhook } from '../../../src/providers/forge-event.js';
import { eventReaders, isOfNoUse } from '../../../src/providers/github/events.js';
import { glanceAtRepository } from '../../../src/providers/github/glance.js';
import type { TriggerSettings } from '../../../src/providers/github/triggers.js';
import { readPayload } from '../../../src/providers/github/webhook.js';
import { noTriggers } from '../../support/read-webhook.js';

type Body = Record<string, unknown>;
const published: { name: string; examples: Body[] }[] = createRequire(import.meta.url)('@octokit/webhooks-examples');

/** The fullest of GitHub's published examples, for each event and action that we use. */
const samples = Object.entries(eventReaders).flatMap(([event, actions]) =>
  Object.keys(actions).flatMap((action) => {
    const examples = published.find(({ name }) => name === event)!.examples;
    const fitting = examples.filter((example) => (example.action ?? '') === action && !isOfNoUse(event, example));
    const [body] = fitting.sort((a, b) => JSON.stringify(b).length - JSON.stringify(a).length);
    return body ? [{ name: `${event} ${action}`, event, body }] : [];
  }),
);

/** These say what a webhook is about. */
const indispensable =
  /^(action|repository(\.id)?|(issue|pull_request)(\.number)?|check_(suite|run)(\.head_sha)?|check_run\.id|sha|ref|deleted)$/;

/** Each field in turn, as each other type. The body is changed in place, and put back. */
function* retypings(within: Body, prefix = ''): Generator<string> {
  for (const [key, real] of Object.entries(within)) {
    // GitHub's hundreds of links would take most of the time, and only these are read.
    if (/^(?!html_|repository_).*_url$|^_links$/.test(key)) continue;
    for (const other of ['text', 7, true, null, [], {}].filter((other) => typeOf(other) !== typeOf(real))) {
      within[key] = other;
      yield prefix + key;
    }
    within[key] = real;
    if (typeof real === 'object' && real !== null) yield* retypings(real as Body, `${prefix}${key}.`);
  }
}

const typeOf = (value: unknown) => Object.prototype.toString.call(value);
const subjectOf = ({ repoId, artifact, checks }: ForgeEvent) => `${repoId} ${artifact?.id ?? checks?.headSha}`;

test.each(samples)('$name is heard whichever other field changes its type', ({ event, body: published }) => {
  const body = structuredClone(published);
  const read = () => (readPayload(event, body, noTriggers) as HostWebhook).change;
  const subject = subjectOf(read());
  const isHeard = () => {
    try {
      return subjectOf(read()) === subject;
    } catch {
      return false;
    }
  };
  expect(read().unreadable).toBeUndefined();
  const refused = new Set<string>();
  for (const path of retypings(body)) if (!isHeard()) refused.add(path);
  expect([...refused].filter((path) => !indispensable.test(path))).toEqual([]);
  expect(refused).toContain('repository.id');
});

describe('a glance at the bytes', () => {
  const withMentions = { triggers: ['mentions' as const], triggerLabel: '', slug: () => 'doorsill' };
  const glance = (event: string, text: string, settings: TriggerSettings = withMentions) =>
    glanceAtRepository(event, Buffer.from(text), settings);

  test('finds the repository that parsing does, in every published example of the events that it is for', () => {
    const found = published.flatMap(({ name, examples }) =>
      examples.flatMap((body) => {
        const id = glance(name, JSON.stringify(body));
        return id ? { name, isRight: id === String((body.repository as Body).id) } : [];
      }),
    );
    expect(found.filter(({ isRight }) => !isRight)).toEqual([]);
    expect(new Set(found.map(({ name }) => name)).size).toBe(8);
  });

  const comment = (body: string) => JSON.stringify({ comment: { body }, repository: { id: 7, name: 'shop' } });

  test.each<[string, string, string | undefined, TriggerSettings?]>([
    ["is not misled by a comment's text", comment('"repository":{"id":8,'), '7'],
    ['passes over a mention of someone else', comment('Ask @bob.'), '7'],
    ['leaves a mention of the App to be parsed', comment('@bob, or @DoorSill?'), undefined],
    ['and one that is escaped', comment('@doorsill').replace('@', '\\u0040'), undefined],
    ["and any while the App's name is unknown", comment('@bob'), undefined, { ...withMentions, slug: () => undefined }],
    ['and a body with two repositories', `{"a":{"repository":{"id":8,"b":1}},${comment('').slice(1)}`, undefined],
    ['and one that is laid out otherwise', JSON.stringify(JSON.parse(comment('')), null, 1), undefined],
  ])('%s', (_name, text, expected, settings) => {
    expect(glance('issue_comment', text, settings)).toBe(expected);
  });
});
