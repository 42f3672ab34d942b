// Decides what a sweep delivers in place of webhooks that never came, and in what order.
import type { Alert } from '../platform/alert.js';
import {
  type Delegation,
  issueName,
  type OriginEvent,
  originName,
  type Undelegation,
} from '../providers/origin-event.js';
import { codeProvider, providers, trackerName, trackerProvider } from '../providers/provider.js';
import type { ListedEvent, RecentWork } from '../providers/tracker.js';

export type Lost = { stop: Undelegation } | { prompt: ListedEvent } | { delegation: Delegation };

export interface RecoveryWindow {
  /** Nothing written before this is recovered. */
  floor: Date;
  /** What has not changed since this was looked at by an earlier sweep. */
  changedSince: Date;
  now: Date;
}

/** A webhook has more context than a query, so one that may be on its way gets this long to come first. */
const webhookGraceMs = 3000;

/**
 * An issue's stops go first, so that no agent starts on a delegation that has been taken back. Of those the latest goes first,
 * which makes the rest for its issue needless. Prompts go as they were written, so that an answer finds its ask.
 */
export function inDeliveryOrder(found: RecentWork, { floor, changedSince }: Omit<RecoveryWindow, 'now'>): Lost[] {
  const timeOf = ({ prompt }: OriginEvent): number => Date.parse(prompt.writtenAt);
  const prompts = (events: ListedEvent[]): Lost[] =>
    events
      .filter((event) => timeOf(event) >= floor.getTime())
      .sort((a, b) => timeOf(a) - timeOf(b))
      .map((prompt) => ({ prompt }));
  // Without the sessions, nothing says whether the tracker has opened one for a delegation.
  const delegations = found.failures.some(({ what }) => what === 'sessions') ? [] : found.delegations;
  return [
    ...found.stops
      .filter(({ at }) => new Date(at) >= changedSince)
      .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
      .map((stop) => ({ stop })),
    ...prompts(found.sessionEvents),
    ...prompts(found.commentEvents),
    ...delegations.filter(({ at }) => new Date(at) >= floor).map((delegation) => ({ delegation })),
  ];
}

/** The places in the list of each issue's work. One issue's must keep their order, and need not wait for another's. */
export function placesByIssue(lost: Lost[]): number[][] {
  const places = new Map<string, number[]>();
  for (const [place, one] of lost.entries()) {
    const key =
      'prompt' in one
        ? (one.prompt.issue?.id ?? one.prompt.sessionId)
        : ('stop' in one ? one.stop : one.delegation).issue.id;
    places.set(key, [...(places.get(key) ?? []), place]);
  }
  return [...places.values()];
}

export function graceMs(lost: Lost[], now: number): number {
  const latest = lost.reduce((time, one) => Math.max(time, Date.parse(happenedAt(one))), 0);
  return Math.min(Math.max(latest + webhookGraceMs - now, 0), webhookGraceMs);
}

/**
 * Whether it is left to a later sweep: the tracker may be holding it back, or a delivery for its issue is running.
 * A session in `closing` is active only because Doorsill has yet to close it, which under load can take many minutes.
 * There, a prompt that has no comment yet is still taken to be held.
 */
export function mustWait(lost: Lost, issuesUnderWay: Set<string | undefined>, closing: Set<string>): boolean {
  if ('stop' in lost) return false;
  if ('delegation' in lost) return issuesUnderWay.has(issueName(lost.delegation.issue));
  const { mayBeHeld, sessionId, prompt } = lost.prompt;
  const hasEntered = !mayBeHeld || (closing.has(sessionId) && Boolean(prompt.commentId));
  return !hasEntered || issuesUnderWay.has(originName(lost.prompt));
}

/** The sessions whose state decides whether a prompt must wait. Under a backlog they are few, as most wait anyway. */
export function sessionsInDoubt(lost: Lost[], issuesUnderWay: Set<string | undefined>): string[] {
  return lost.flatMap((one) => {
    if (!('prompt' in one) || !one.prompt.mayBeHeld) return [];
    const { sessionId } = one.prompt;
    return mustWait(one, issuesUnderWay, new Set([sessionId])) ? [] : sessionId;
  });
}

/** The ID that its delivery runs under, and the kind that it is counted as. */
export function identify(lost: Lost): { deliveryId: string; kind: string } {
  if ('prompt' in lost) return { deliveryId: `recovered/${lost.prompt.prompt.key}`, kind: lost.prompt.prompt.role };
  if ('stop' in lost) {
    const { key, reason } = lost.stop;
    return { deliveryId: `recovered/undelegation/${key}`, kind: reason ? 'cancellation' : 'un-delegation' };
  }
  const { issue, at } = lost.delegation;
  return { deliveryId: `recovered/delegation/${issue.id}-${Date.parse(at)}`, kind: 'delegation' };
}

function happenedAt(lost: Lost): string {
  if ('prompt' in lost) return lost.prompt.prompt.enteredAt ?? lost.prompt.prompt.writtenAt;
  return 'stop' in lost ? lost.stop.at : lost.delegation.at;
}

export function webhooksMissed(count: number): Alert {
  return {
    id: `${trackerProvider}-webhooks-missed`,
    message: `A sweep recovered sessions, prompts or stops whose webhooks never came: ${count} in all.`,
    remedy: `${trackerName} disables a webhook after a run of failures. Check in the app's settings that it is enabled, and that its URL is right.`,
  };
}

export function webhooksReplayed(count: number): Alert {
  const { name } = providers[codeProvider];
  return {
    id: `${codeProvider}-webhooks-missed`,
    message: `A sweep took in webhooks that ${name} had failed to deliver: ${count} in all.`,
    remedy: `After an outage, nothing more is needed. Otherwise, the App's "Advanced" page on ${name} says why each failed.`,
  };
}
