import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../src/platform/failures.js';
import { refuseOversizedJson } from '../src/platform/json-limits.js';
import { eventReaders } from '../src/providers/github/events.js';
import { readGitHubWebhook } from './support/read-webhook.js';
import { readLinearWebhook } from '../src/providers/linear/webhook.js';
import { stamp, unstamp } from '../src/providers/stamp.js';
import { linearFixture, linearFixtureNames } from './support/linear-fixtures.js';
import { mutationsOf } from './support/mutations.js';

const runs = { seed: 8, numRuns: 4000 };

/** The fields that Postgres would not take. None if it was refused with a cause, or dropped. */
function unstorableFields(read: () => object): string[] {
  let event: object;
  try {
    event = read();
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
  if ('drop' in event) return [];
  const fields: string[] = [];
  JSON.stringify(event, (key, value: unknown) => {
    if (typeof value === 'string' && (!value.isWellFormed() || value.includes('\0'))) fields.push(key);
    if (typeof value === 'number' && !Number.isFinite(value)) fields.push(key);
    return value;
  });
  return fields;
}

test('a damaged Linear webhook is refused with its cause, or becomes an event that can be stored', () => {
  const behaviour = {
    status: 'status' as const,
    triggers: ['sessions' as const, 'comments' as const],
    triggerLabel: 'bug',
  };
  const bodies = linearFixtureNames.map((name) => mutationsOf({ ...linearFixture(name), webhookTimestamp: 0 }));
  fc.assert(
    fc.property(fc.oneof(...bodies), (body) => {
      expect(unstorableFields(() => readLinearWebhook(body, 0, behaviour))).toEqual([]);
    }),
    runs,
  );
});

test('a damaged GitHub webhook is refused with its cause, or becomes an event that can be stored', () => {
  const published: { name: string; examples: { action?: string }[] }[] = createRequire(import.meta.url)(
    '@octokit/webhooks-examples',
  );
  const webhooks = published.flatMap(({ name, examples }) =>
    Object.keys(eventReaders[name] ?? {}).flatMap((action) =>
      examples
        .filter((body) => (body.action ?? '') === action)
        .slice(0, 1)
        .map((body) => fc.tuple(fc.constant(name), mutationsOf(body))),
    ),
  );
  expect(webhooks.length).toBeGreaterThan(15);
  fc.assert(
    fc.property(fc.oneof(...webhooks), ([name, body]) => {
      expect(unstorableFields(() => readGitHubWebhook(name, JSON.stringify(body)))).toEqual([]);
    }),
    runs,
  );
});

const marker = '0c9f2a52-7d1e-4c57-9a0b-3f1d6f0e8a11';
const pieces = [
  `<!-- doorsill:write:${marker} -->`,
  '<!-- doorsill:write:',
  ' -->',
  '`written by @lead`',
  '`',
  '\n',
  '\r\n',
  ' ',
];
const nearStamps = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })))
  .map((parts) => parts.join(''));

test('a stamp comes off whole, whatever the body imitates', () => {
  fc.assert(
    fc.property(nearStamps, (body) => {
      expect(unstamp(stamp(body, 'lead', marker))).toEqual({ body: body.trimEnd(), marker });
    }),
    runs,
  );
});

test('only the very start of a text can be taken for a stamp', () => {
  fc.assert(
    fc.property(nearStamps, (text) => {
      const found = unstamp(text);
      expect(text.endsWith(found.body)).toBe(true);
      expect(found.marker).toBe(/^(.*)\r?\n`written by @lead`/.exec(text)?.[1] === pieces[0] ? marker : undefined);
    }),
    runs,
  );
});

test('the limit on nesting counts no bracket that is inside a string', () => {
  const brackets = fc.string({ unit: fc.constantFrom('[', '{', ']', '"', '\\', ','), size: 'large' });
  fc.assert(
    fc.property(brackets, (text) => {
      const nested = (depth: number) => `[${JSON.stringify(text)},${'['.repeat(depth - 1)}${']'.repeat(depth)}`;
      expect(() => refuseOversizedJson(nested(64))).not.toThrow();
      expect(() => refuseOversizedJson(nested(65))).toThrow(/nested deeper/);
    }),
    { ...runs, numRuns: 300 },
  );
});
