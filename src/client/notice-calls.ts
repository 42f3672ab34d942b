import type { Destination, NewDestination } from '../operations/notices/destination.js';
import type { Need } from '../platform/shared/needs.js';
import { EpicCalls } from './epic-calls.js';

/** Adds what people are needed for, and the destinations that are told of it. */
export class NoticeCalls extends EpicCalls {
  /** Oldest first. Only an admin is shown alerts. */
  async listNeeds(): Promise<Need[]> {
    return (await this.call<{ needs: Need[] }>('GET', ['needs'])).needs;
  }

  /** A webhook's signing secret is given only here. */
  addNoticeDestination(destination: NewDestination): Promise<{ id: string; secret?: string }> {
    return this.call('POST', ['notices'], { body: destination });
  }

  async listNoticeDestinations(): Promise<Destination[]> {
    return (await this.call<{ destinations: Destination[] }>('GET', ['notices'])).destinations;
  }

  testNoticeDestination(id: string): Promise<{ delivered: boolean; failure?: string }> {
    return this.call('POST', ['notices', id, 'test']);
  }

  removeNoticeDestination(id: string): Promise<void> {
    return this.call('DELETE', ['notices', id]);
  }
}
