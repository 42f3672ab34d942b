import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/platform/failures.js';
import { commandLimits, encodeCommands, readCommands } from '../../src/writes/gateway/commands.js';
import { flush, packet, PacketReader } from '../../src/writes/gateway/packets.js';
import { describePush, refusalOf } from '../../src/writes/gateway/push.js';
import { readReport, ownReport, reportEnding } from '../../src/writes/gateway/report.js';

const runs = { seed: 16, numRuns: 400 };
const [none, one, two] = ['0', '1', '2'].map((digit) => digit.repeat(40));
const update = (ref, newSha = two) => ({ ref, oldSha: one, newSha });
const rights = { branches: ['ours', 'main'], defaultBranch: 'main' };

const sha = fc.constantFrom(none, one, two);
const ref = fc.oneof(
  fc.constantFrom('refs/heads/ours', 'refs/heads/main', 'refs/tags/ours'),
  fc
    .string({ unit: fc.constantFrom('a', 'b', '/', '.', '-', 'é', '😀', '`', '0'), minLength: 1 })
    .map((name) => `refs/${name}`),
);
const pushes = fc.record(
  {
    updates: fc.uniqueArray(fc.record({ ref, oldSha: sha, newSha: sha }, { noNullPrototype: true }), {
      minLength: 1,
      selector: (each) => each.ref,
    }),
    shallows: fc.array(sha, { maxLength: 2 }),
    capabilities: fc.subarray(['report-status', 'side-band-64k', 'atomic', 'agent=git/2.39']),
  },
  { noNullPrototype: true },
);

/** Reads `bytes` as they might come off a socket. What is left unread is the pack. */
async function read(bytes: Buffer, size = bytes.length) {
  const count = Math.ceil(bytes.length / size) || 0;
  const chunks = Array.from({ length: count }, (_, index) => bytes.subarray(index * size, (index + 1) * size)).values();
  const reader = new PacketReader(chunks);
  return { commands: await readCommands(reader), pack: Buffer.concat([reader.leftOver, ...chunks]) };
}

const listOf = (...lines: string[]) => Buffer.concat([...lines.map(packet), flush]);

describe("the parser of a push's commands", () => {
  test('gives the same commands and pack however the bytes are cut', async () => {
    await fc.assert(
      fc.asyncProperty(pushes, fc.uint8Array(), fc.integer({ min: 1, max: 200 }), async (commands, pack, size) => {
        expect(await read(Buffer.concat([encodeCommands(commands), pack]), size)).toEqual({
          commands,
          pack: Buffer.from(pack),
        });
      }),
      runs,
    );
  });

  test('refuses damaged bytes with a cause, or passes on exactly what it judged', async () => {
    const insert = fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.constantFrom('\0', '\n', ' ', '0000', '0001', 'ffff'));
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(3), insert), { minLength: 1, maxLength: 3 });
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(pushes, damage, async (original, edits) => {
        let bytes = encodeCommands(original);
        for (const [at, cut, added] of edits) {
          const start = at % bytes.length;
          bytes = Buffer.concat([bytes.subarray(0, start), Buffer.from(added), bytes.subarray(start + cut)]);
        }
        const result = await read(bytes).catch((error) => error);
        outcomes.add(result instanceof Refusal);
        if (result instanceof Refusal) return;
        const { commands } = result;
        expect(await read(encodeCommands(commands))).toEqual({ commands, pack: Buffer.alloc(0) });
        expect(commands.updates.filter((each) => /[\p{Cc} ]/u.test(each.ref))).toEqual([]);
      }),
      { ...runs, numRuns: 3000 },
    );
    expect(outcomes).toEqual(new Set([true, false]));
  });

  const line = (name: string) => `${one} ${two} ${name}`;
  const many = (count: number, each: (index: number) => string) => Array.from({ length: count }, (_, at) => each(at));
  test.each([
    ['a second ref behind a newline', [`${line('refs/heads/ours')}\n${line('refs/heads/main')}`], /not a command/],
    ['capabilities on a later line', [line('refs/a'), `${line('refs/b')}\0atomic`], /out of place/],
    ['one ref twice', [line('refs/a'), line('refs/a')], /twice/],
    ['a name outside refs/', [line('HEAD')], /not a command/],
    ['a signed push', ['push-cert\0report-status'], /--signed/],
    ['too long a name', [line(`refs/${'é'.repeat(500)}`)], /1000 bytes/],
    ['too many refs', many(commandLimits.updates + 1, (at) => line(`refs/${at}`)), /1000 refs/],
    ['too many shallow commits', many(commandLimits.shallows + 1, () => `shallow ${one}`), /10000 shallow/],
  ])('refuses %s', async (_name, lines, cause) => {
    await expect(read(listOf(...lines))).rejects.toThrow(cause);
  });
});

test.each([
  [update('refs/heads/ours'), undefined],
  [update('refs/heads/ours', none), /deletes nothing/],
  [update('refs/heads/main'), /default branch/],
  [update('refs/heads/Ours'), /not one of the topic's/],
  [update('refs/heads/ours/more'), /not one of the topic's/],
  [update('refs/tags/ours'), /no tags/],
  [update('refs/pull/1/head'), /only branches/],
  [update('refs/remotes/refs/heads/ours'), /only branches/],
])('promise 7: what becomes of a push of %j', (wanted, cause) => {
  expect(refusalOf([wanted], rights)?.[0].reason ?? 'It goes on.').toMatch(cause ?? 'It goes on.');
});

test('promise 7: a push goes on only if each of its refs would alone, and a refusal reads back as git would read it', async () => {
  await fc.assert(
    fc.asyncProperty(pushes, async (commands) => {
      const refusal = refusalOf(commands.updates, rights);
      expect(refusal === undefined).toBe(
        commands.updates.every((each) => each.ref === 'refs/heads/ours' && each.newSha !== none),
      );
      if (!refusal) return;
      const answer = [ownReport(commands, refusal), reportEnding(commands, ['Advice.'])];
      expect(await readReport(commands, new PacketReader(answer.values()), () => undefined)).toEqual(refusal);
    }),
    runs,
  );
});

test('a ref of which the host says nothing is not taken as pushed', async () => {
  const commands = { updates: [update('refs/heads/a'), update('refs/heads/ab')], shallows: [], capabilities: [] };
  const answer = new PacketReader([listOf('unpack ok\n', 'ok refs/heads/ab\n')].values());
  const outcomes = await readReport(commands, answer, () => undefined);
  expect(outcomes.map(({ state }) => state)).toEqual(['unconfirmed', 'accepted']);
});

test("a ref's name stays inside its backticks in the topic", () => {
  const { detail } = describePush('ada', 'acme/shop', [{ ...update('refs/heads/a`@b'), state: 'accepted' }]);
  expect(detail).toBe("`a'@b` at 2222222");
});
