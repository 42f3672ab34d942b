import type { Delivery, Outcome, OverdueSubscription, ParkedItem, Retry, Work } from '../operations/work.js';
import type { Provider } from '../providers/provider.js';
import { NoticeCalls } from './notice-calls.js';

export type DeliveryQuery = {
  /** An issue, pull request or repository, by name or URL. */
  about?: string;
  provider?: Provider;
  outcome?: Outcome;
  limit?: number;
  page?: string;
};

/** Finding and mending work that went wrong. */
export class OperationsCalls extends NoticeCalls {
  listDeliveries(query: DeliveryQuery = {}): Promise<{ deliveries: Work[]; nextPage: string | null }> {
    return this.call('GET', ['deliveries'], { query });
  }

  /** Reads page after page, until it has `limit` deliveries or there are no more. */
  async findDeliveries({ limit = 25, page, ...query }: DeliveryQuery = {}): Promise<Work[]> {
    const found: Work[] = [];
    do {
      const { deliveries, nextPage } = await this.listDeliveries({ ...query, limit: Math.min(limit, 100), page });
      found.push(...deliveries);
      page = nextPage ?? undefined;
    } while (page && found.length < limit);
    return found.slice(0, limit);
  }

  getDelivery(id: string): Promise<Delivery> {
    return this.call('GET', ['deliveries', id]);
  }

  /** Workflows of any kind that are stuck or have failed, and origins whose updates were refused. */
  listTrouble(): Promise<{ work: Work[]; more: boolean }> {
    return this.call('GET', ['trouble']);
  }

  /** Up to 100 deliveries or other workflows. */
  async retry(ids: string[]): Promise<Retry[]> {
    return (await this.call<{ retries: Retry[] }>('POST', ['retries'], { body: { ids } })).retries;
  }

  /** Every failed delivery, and every origin whose updates were refused. Each is tried once. */
  async retryFailed(onProgress?: (done: number, total: number) => void): Promise<Retry[]> {
    const retries: Retry[] = [];
    // The deliveries are all listed first, since a retry moves its delivery between pages.
    const ids = new Set((await this.findDeliveries({ outcome: 'failed', limit: Infinity })).map(({ id }) => id));
    for (let done = 0; ;) {
      // Trouble shows only so many at a time, so it is read again until it has nothing new.
      for (const { id, outcome, retryable } of (await this.listTrouble()).work)
        if (outcome === 'failed' && retryable) ids.add(id);
      if (done === ids.size) return retries;
      for (; done < ids.size; done = Math.min(done + 25, ids.size)) {
        onProgress?.(done, ids.size);
        retries.push(...(await this.retry([...ids].slice(done, done + 25))));
      }
    }
  }

  async listParked(limit?: number): Promise<ParkedItem[]> {
    return (await this.call<{ items: ParkedItem[] }>('GET', ['parked'], { query: { limit } })).items;
  }

  /** `resume` also lifts a stop or a cap in its topic, which would hold it back. */
  async releaseParked(id: string, options: { resume?: boolean } = {}): Promise<void> {
    await this.call('POST', ['parked', id, 'release'], { body: options });
  }

  async discardParked(id: string): Promise<void> {
    await this.call('POST', ['parked', id, 'discard']);
  }

  async listOverdue(): Promise<OverdueSubscription[]> {
    return (await this.call<{ subscriptions: OverdueSubscription[] }>('GET', ['overdue'])).subscriptions;
  }
}
