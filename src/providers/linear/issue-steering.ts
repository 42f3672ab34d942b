// What a change to an issue means for the work on it. Webhooks and sweeps share these rules.
import { z } from 'zod';
import type { Delegation, Issue, Undelegation } from '../origin-event.js';
import { described } from './session-events.js';
import { optionalId, optionalTime, person, sessionIssue } from './session-payload.js';
import { dispensable } from './shapes.js';

export interface Steering {
  delegation?: Delegation;
  undelegation?: Undelegation;
  /** The issue has a delegate, or had until now, so a session for it may be on its way. */
  hasDelegate?: boolean;
}

export const issueState = z.object({
  state: dispensable(z.object({ type: z.string() })),
  trashed: dispensable(z.boolean()),
  archivedAt: optionalTime,
});

const issueWebhook = z.object({
  createdAt: optionalTime,
  actor: person,
  data: sessionIssue.extend({ ...issueState.shape, updatedAt: optionalTime, delegateId: optionalId, delegate: person }),
  updatedFrom: dispensable(z.looseObject({ delegateId: optionalId })),
});
const byPerson = z.object({ actor: z.object({ type: z.literal('user') }) });

/** Why nobody should work on an issue in this state. One that is Done may still get a review, even once archived. */
export function reasonToStop(
  { state, trashed }: z.output<typeof issueState>,
  isRemoved: boolean,
): Undelegation['reason'] {
  if (trashed) return 'removed';
  if (state?.type === 'canceled') return 'cancelled';
  if (state?.type === 'duplicate') return 'marked a duplicate';
  return isRemoved && state?.type !== 'completed' ? 'removed' : undefined;
}

export function stopOf(issue: Issue, at: string, why: Pick<Undelegation, 'reason' | 'fromDelegateId'>): Undelegation {
  return { issue, key: `${issue.id}-${Date.parse(at)}`, at, ...why };
}

export function steeringInWebhook(body: unknown, action: 'update' | 'remove', sentAt: string): Steering {
  const parsed = issueWebhook.safeParse(body).data;
  if (!parsed) return {};
  const { createdAt, actor, data, updatedFrom } = parsed;
  const issue = described(data);
  const changed = (...keys: string[]): boolean => keys.some((key) => key in (updatedFrom ?? {}));
  const isRemoved =
    action === 'remove' || (changed('archivedAt', 'trashed') && Boolean(data.archivedAt ?? data.trashed));
  // A removal leaves `updatedAt` as it was.
  const at = (isRemoved ? data.archivedAt : data.updatedAt) ?? createdAt ?? sentAt;
  const [from, to] = [updatedFrom?.delegateId, data.delegateId ?? data.delegate?.id];
  const hasDelegate = Boolean(from ?? to);

  const reason = isRemoved || changed('stateId') ? reasonToStop(data, isRemoved) : undefined;
  if (reason) return { undelegation: stopOf(issue, at, { reason }), hasDelegate };
  if (!changed('delegateId') || from === to) return {};
  const by = actor?.id && byPerson.safeParse(body).success ? { id: actor.id, name: actor.name ?? null } : null;
  return {
    undelegation: from ? stopOf(issue, at, { fromDelegateId: from }) : undefined,
    delegation: to ? { issue, delegateId: to, by, at } : undefined,
    hasDelegate,
  };
}
