import type { Delivery, Outcome, OverdueSubscription, ParkedItem, Retry, Work } from '../operations/work.js';
import { TopicCalls } from './topic-calls.js';

export type DeliveryQuery = {
  /** An issue, pull request or repository, by name or URL. */
  about?: string;
  provider?: 'linear' | 'github';
  outcome?: Outcome;
  limit?: number;
  page?: string;
};

/** Finding and mending work that went wrong. */
export class OperationsCalls extends TopicCalls {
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

  /** Workflows of any kind that are stuck or have failed. */
  listTrouble(): Promise<{ work: Work[]; more: boolean }> {
    return this.call('GET', ['trouble']);
  }

  /** Up to 100 deliveries or other workflows. */
  async retry(ids: string[]): Promise<Retry[]> {
    return (await this.call<{ retries: Retry[] }>('POST', ['retries'], { body: { ids } })).retries;
  }

  /** Every failed delivery. They are all listed first, since a retry moves its delivery between pages. */
  async retryFailed(onProgress?: (done: number, total: number) => void): Promise<Retry[]> {
    const ids = (await this.findDeliveries({ outcome: 'failed', limit: Infinity })).map(({ id }) => id);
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

  async releaseParked(id: string): Promise<void> {
    await this.call('POST', ['parked', id, 'release']);
  }

  async discardParked(id: string): Promise<void> {
    await this.call('POST', ['parked', id, 'discard']);
  }

  async listOverdue(): Promise<OverdueSubscription[]> {
    return (await this.call<{ subscriptions: OverdueSubscription[] }>('GET', ['overdue'])).subscriptions;
  }
}
