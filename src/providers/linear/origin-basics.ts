import type { Account } from '../../accounts/account.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { StatusPolicy } from '../../status/next-move.js';
import type { OriginAdapter } from '../../status/origin-adapter.js';
import type { CallLinear } from './client.js';
import { mayGrantFor } from './members.js';

/** Seeded by the first migration. */
const account: Account = { id: '00000000-0000-4000-8000-000000000002', handle: 'linear', kind: 'system' };

const whoMayAnswer =
  'This still needs an answer from whoever started the session, or from someone in Doorsill. ' +
  'If no person started it, any member of the workspace who is not a guest can answer.';

/** What a session and a comment thread have in common. */
export function originBasics(
  call: CallLinear,
  { status }: LinearBehaviour,
  keepAlive: StatusPolicy['keepAlive'],
): Pick<OriginAdapter, 'provider' | 'account' | 'policy' | 'mayGrantFor'> {
  return {
    provider: 'linear',
    account,
    policy: () => ({ isMinimal: status === 'link', keepAlive, spareMs: call.spareMs(), whoMayAnswer }),
    mayGrantFor: (creatorId, userId, timeoutMs) => call(timeoutMs, (api) => mayGrantFor(api, creatorId, userId)),
  };
}
