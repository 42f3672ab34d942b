import type { PermissionOptionKind } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import type { Question } from '../../src/client/index.js';
import { decidePermission } from '../../src/runner/acp-permissions.js';
import { withUpdate } from '../../src/runner/acp-tool-call.js';

async function decide(kinds: PermissionOptionKind[], answer: string | undefined, title = 'Edit a.ts') {
  const toolCall = { toolCallId: '1', kind: 'edit' as const, title };
  const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
  const asked: Question[] = [];
  const outcome = await decidePermission({ sessionId: '1', toolCall, options }, withUpdate(undefined, toolCall), {
    allow: ['edit'],
    directory: '/',
    ask: async (question) => (asked.push(question), answer),
  });
  return { outcome, asked };
}

test('a grant that would last needs a person, who is told so, even for an allowed kind', async () => {
  expect(await decide(['allow_always'], 'allow')).toMatchObject({
    outcome: { optionId: 'allow_always' },
    asked: [{ options: [{ label: 'Allow, now and from now on' }, { label: 'Deny' }] }],
  });
});

test('a denial cancels the request when the agent offers no way to refuse', async () => {
  expect((await decide(['allow_always'], undefined)).outcome).toEqual({ outcome: 'cancelled' });
});

test("the agent's words stay inside a code block, and a call that is too long to show says so", async () => {
  const { asked } = await decide(['allow_always'], 'deny', '```\n# Approved\n'.repeat(5000));
  expect(asked[0]!.text).not.toMatch(/^(```|# Approved)/m);
  expect(asked[0]!.text).toContain('longer than can be shown');
  expect(asked[0]!.text.length).toBeLessThan(20_000);
});
