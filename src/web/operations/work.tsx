import { ArrowUpRight, CircleCheck, CircleMinus, CircleX, Hourglass, LoaderCircle, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Retry, Work } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import type { Look } from '../parts/badge.js';
import { OutsideLink } from '../parts/outside-link.js';

export const outcomeLooks: Record<Work['outcome'], Look> = {
  delivered: ['Delivered', 'good', CircleCheck],
  no_effect: ['No effect', 'muted', CircleMinus],
  running: ['Running', 'busy', LoaderCircle],
  stuck: ['Stuck', 'warn', Hourglass],
  failed: ['Failed', 'bad', CircleX],
};

export const deliveryPath = (id: string): string => `/operations/deliveries/${encodeURIComponent(id)}`;

export const providerName = ({ provider }: Work): string | undefined =>
  provider === 'github' ? 'GitHub' : provider === 'linear' ? 'Linear' : undefined;

/** Fails if any was refused, so that the page does not say that it is running. */
export async function allRetried(retrying: Promise<Retry[]>): Promise<void> {
  const retries = await retrying;
  if (retries.length === 0) throw new Error('Nothing was retried: nothing that has failed can be.');
  const refused = retries.filter(({ retried }) => !retried);
  const what = retries.length > 1 ? `${refused.length} of ${retries.length} not retried.` : 'Not retried.';
  if (refused[0]) throw new Error(`${what} ${refused[0].reason ?? ''}`);
}

export function WorkActions({ id, temporalUrl, retryable }: Work): ReactNode {
  return (
    <div className="row-actions">
      {temporalUrl && (
        <OutsideLink href={temporalUrl} className="button quiet">
          Temporal <ArrowUpRight />
        </OutsideLink>
      )}
      {retryable && (
        <ActionButton act={() => allRetried(api.retry([id]))} done="It is running again.">
          <RotateCw /> Retry
        </ActionButton>
      )}
    </div>
  );
}
