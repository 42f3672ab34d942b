import type { Delivery, Outcome, OverdueSubscription, ParkedItem, Retry, Work } from '../operations/work.js';
import type { PageRequest } from '../platform/shared/lists.js';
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
  listTrouble({ limit, page }: PageRequest = {}): Promise<{ work: Work[]; more: boolean; nextPage: string | null }> {
    return this.call('GET', ['trouble'], { query: { limit, page } });
  }

  /** Reads up to so many `pages` of trouble, or all of them. What is on two pages comes once, as failed if it is on either. */
  async findTrouble({ pages = Infinity, limit }: { pages?: number; limit?: number } = {}): Promise<{
    work: Work[];
    nextPage: string | null;
  }> {
    const found = new Map<string, Work>();
    let page: string | undefined;
    do {
      const { work, nextPage } = await this.listTrouble({ limit, page });
      for (const one of work) if (found.get(one.id)?.outcome !== 'failed') found.set(one.id, one);
      page = nextPage ?? undefined;
    } while (page && --pages > 0);
    return { work: [...found.values()], nextPage: page ?? null };
  }

  /** Up to 100 deliveries or other workflows. */
  async retry(ids: string[]): Promise<Retry[]> {
    return (await this.call<{ retries: Retry[] }>('POST', ['retries'], { body: { ids } })).retries;
  }

  /** Every failed delivery, and every origin whose updates were refused. Each is tried once. */
  async retryFailed(onProgress?: (done: number, total: number) => void): Promise<Retry[]> {
    // All are listed first, since a retry moves its work between pages.
    const deliveries = await this.findDeliveries({ outcome: 'failed', limit: Infinity });
    const { work } = await this.findTrouble();
    const failures = [...deliveries, ...work.filter(({ outcome, retryable }) => outcome === 'failed' && retryable)];
    const ids = [...new Set(failures.map(({ id }) => id))];
    const retries: Retry[] = [];
    for (let done = 0; done < ids.length; done += 25) {
      onProgress?.(done, ids.length);
      retries.push(...(await this.retry(ids.slice(done, done + 25))));
    }
    return retries;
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
