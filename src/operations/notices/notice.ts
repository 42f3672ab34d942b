// A notice is one message to one destination, about one need or a burst of them.
import { type Need, summarise } from '../../platform/shared/needs.js';

export interface Notice {
  id: string;
  createdAt: string;
  /** Empty in a test. */
  needs: Need[];
}

/** Work that never pauses still gets a notice after this many quiet times. */
const longestGathering = 6;

/** How much longer to wait for the rest of a burst, given how long ago its first and its latest need were found. */
export function gatheringLeftMs(ago: { firstMs: number; latestMs: number }, quietMs: number): number {
  return Math.max(0, Math.min(quietMs - ago.latestMs, longestGathering * quietMs - ago.firstMs));
}

export function headlineOf({ needs }: Notice): { title: string; path: string } {
  return needs.length > 0
    ? summarise(needs)
    : { title: 'This is a test. Notices from Doorsill arrive here.', path: '/' };
}

const mostInWebhook = 100;

/** In the form that Standard Webhooks recommends: a type, a time and the data. */
export function webhookPayload(notice: Notice, appUrl: string): object {
  const { needs, createdAt } = notice;
  const { title, path } = headlineOf(notice);
  return {
    type: needs.length > 0 ? 'notice.needs' : 'notice.test',
    timestamp: new Date(createdAt).toISOString(),
    data: {
      title,
      url: appUrl + path,
      count: needs.length,
      needs: needs.slice(0, mostInWebhook).map(({ path, ...need }) => ({ ...need, url: appUrl + path })),
    },
  };
}
