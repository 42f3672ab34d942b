// How the API's lists are paged, for the server and the client.

export interface PageRequest {
  limit?: number;
  /** The `nextPage` of the page before. */
  page?: string;
}

export interface Page<Item> {
  items: Item[];
  /** Null on the last page. */
  nextPage: string | null;
}

export interface List {
  /** The field of the answer that has the items. */
  field: string;
  /** The size of a page if the caller gives none. Left out, such a caller gets the whole list. */
  usual?: number;
  most: number;
  /** The first page has the latest items, and each page has its oldest first. */
  readsBackwards?: true;
}

export const lists = {
  '/agents': { field: 'agents', most: 1000 },
  '/alerts': { field: 'alerts', most: 1000 },
  '/asks': { field: 'asks', most: 1000 },
  '/channels': { field: 'channels', most: 1000 },
  '/epics': { field: 'epics', usual: 100, most: 500 },
  '/jobs': { field: 'jobs', most: 1000 },
  '/messages': { field: 'messages', usual: 20, most: 50 },
  '/needs': { field: 'needs', most: 1000 },
  '/notices': { field: 'destinations', most: 1000 },
  '/overdue': { field: 'subscriptions', usual: 200, most: 1000 },
  '/parked': { field: 'items', usual: 200, most: 1000 },
  '/pull-requests': { field: 'pullRequests', usual: 1000, most: 1000 },
  '/routes': { field: 'rules', most: 1000 },
  '/runners': { field: 'runners', most: 1000 },
  '/sign-ins': { field: 'signIns', most: 1000 },
  '/subscriptions': { field: 'subscriptions', most: 200 },
  '/sweeps': { field: 'sweeps', usual: 50, most: 200 },
  '/topics': { field: 'topics', usual: 50, most: 200 },
  '/topics/:id/files': { field: 'files', usual: 1000, most: 1000, readsBackwards: true },
  '/topics/:id/messages': { field: 'messages', usual: 50, most: 200, readsBackwards: true },
  '/topics/:id/notifications': { field: 'notifications', usual: 100, most: 1000, readsBackwards: true },
  '/topics/:id/pushes': { field: 'pushes', usual: 1000, most: 1000 },
  '/topics/:id/turns': { field: 'turns', usual: 50, most: 200 },
  '/unread': { field: 'topics', usual: 1000, most: 1000 },
  '/usage': { field: 'usage', most: 10_000 },
  '/users': { field: 'users', most: 1000 },
  '/waits': { field: 'waits', usual: 200, most: 1000 },
} satisfies Record<string, List>;

export type ListPath = keyof typeof lists;

/** The same page, with each item changed. */
export function mapPage<From, To>({ items, nextPage }: Page<From>, change: (item: From) => To): Page<To> {
  return { items: items.map((item) => change(item)), nextPage };
}
