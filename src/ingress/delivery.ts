// Describes the workflow that takes each kind of event, whether a webhook brought it or a sweep found it.
import type { Alert } from '../platform/alert.js';
import type { Checked } from '../platform/postgres/claim-check.js';
import { type Lane, laneOptions } from '../platform/temporal/lanes.js';
import type { Labels } from '../platform/temporal/search-attributes.js';
import type { StartOptions } from '../platform/temporal/start-options.js';
import type { ForgeEvent } from '../providers/forge-event.js';
import type { IssueChange } from '../providers/issue-graph.js';
import {
  type Delegation,
  issueName,
  type OriginDelivery,
  type OriginEvent,
  originName,
  providerOf,
  type ThreadDelivery,
  type Undelegation,
} from '../providers/origin-event.js';
import { type Provider, providers, trackerProvider } from '../providers/provider.js';

export interface DeliveryStart {
  type: string;
  queue: Lane;
  /** Whose share of the workers it takes, if not that of its artifact. */
  party?: string;
  summary: string;
  labels: Labels;
  input: unknown;
}

/** `stored` is the same event, as it goes through Temporal. */
export function promptDelivery(event: OriginEvent, stored: Checked<OriginEvent>): DeliveryStart {
  const isStop = event.prompt.role === 'stop';
  const [provider, name] = [providerOf(event), originName(event)];
  return {
    type: event.thread ? 'commentDelivery' : 'sessionDelivery',
    queue: 'prompts',
    summary: `${isStop ? 'Stop' : 'Prompt'} from ${providers[provider].name} for ${name}`,
    labels: { provider, artifact: name },
    input: { provider: event.provider, sessionId: event.sessionId, isStop, event: stored } satisfies OriginDelivery,
  };
}

/** `change` is the same comment or label, as news for subscribers. */
export function threadDelivery(
  event: OriginEvent,
  stored: Checked<OriginEvent>,
  change: Checked<ForgeEvent>,
): DeliveryStart {
  const start = promptDelivery(event, stored);
  const input: ThreadDelivery = { prompt: start.input as OriginDelivery, change };
  return { ...start, type: 'threadDelivery', input };
}

export function delegationDelivery(input: Delegation): DeliveryStart {
  const artifact = issueName(input.issue);
  const labels = { provider: trackerProvider, artifact };
  return { type: 'issueDelegation', queue: 'prompts', summary: `Delegation of ${artifact}`, labels, input };
}

export function issueChangeDelivery(input: IssueChange): DeliveryStart {
  const artifact = input.identifier ?? input.id;
  const labels = { provider: trackerProvider, artifact };
  return {
    type: 'issueChange',
    queue: 'forge',
    summary: `A change to ${artifact}, for its epic or what it blocks`,
    labels,
    input,
  };
}

export function undelegationDelivery(input: Undelegation): DeliveryStart {
  const artifact = issueName(input.issue);
  const summary = input.reason ? `Stop of ${artifact}, which was ${input.reason}` : `Un-delegation of ${artifact}`;
  return { type: 'undelegation', queue: 'prompts', summary, labels: { provider: trackerProvider, artifact }, input };
}

export function accessChangeDelivery(provider: Provider, input: Alert): DeliveryStart {
  const summary = `A change to the app's access in ${providers[provider].name}`;
  return { type: 'accessChange', queue: 'sessions', summary, labels: { provider }, input };
}

/** The checks of one commit are a party of their own, though their subject is the whole repository. */
export function partyOf({ subject, artifact, checks }: ForgeEvent): string {
  return checks && !artifact ? `${subject}@${checks.headSha.slice(0, 12)}` : subject;
}

export function forgeEventDelivery(event: ForgeEvent, input: Checked<ForgeEvent>): DeliveryStart {
  const { provider, name, subject } = event;
  const labels = { provider, artifact: subject };
  const summary = `${name} for ${subject}`;
  return { type: 'forgeDelivery', queue: 'forge', party: partyOf(event), summary, labels, input };
}

/** Temporal's default would run a completed delivery again. With these options, only a failed one runs again. */
export function deliveryOptions(
  deliveryId: string,
  { queue, party, summary, labels, input }: DeliveryStart,
): StartOptions & { args: [unknown]; workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY' } {
  return {
    ...laneOptions(queue, deliveryId, summary, { ...labels, stage: 'received' }, party),
    args: [input],
    workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
  };
}
