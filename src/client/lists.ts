import type { Channel } from '../accounts/channel.js';
import type { Runner } from '../accounts/runner.js';
import type { SignIn } from '../accounts/sign-in.js';
import type { Ask } from '../conversations/ask.js';
import type { TopicFile } from '../conversations/files/file.js';
import type { UnreadTopics } from '../conversations/read-marks.js';
import type { FoundMessage, PostedMessage, TopicSummary } from '../conversations/topic.js';
import type { Job } from '../operations/job.js';
import type { Destination } from '../operations/notices/destination.js';
import type { OverdueSubscription, ParkedItem } from '../operations/work.js';
import type { Alert } from '../platform/alert.js';
import { type List, type ListPath, lists, type Page, type PageRequest } from '../platform/shared/lists.js';
import type { Need } from '../platform/shared/needs.js';
import type { RoutingRule } from '../routing/rule.js';
import type { EpicSummary } from '../routing/epics/view.js';
import type { TopicNotification } from '../subscriptions/context.js';
import type { Subscription } from '../subscriptions/subscription.js';
import type { Sweep } from '../subscriptions/sweep.js';
import type { TurnSummary } from '../turns/log-entry.js';
import type { UsageQuery, UsageRow } from '../turns/usage.js';
import type { Wait } from '../turns/wait.js';
import type { Push } from '../writes/gateway/push.js';
import type { CallApi } from './http.js';
import type { OpenPullRequest, Readiness, RosterEntry, User } from './index.js';
import type { TopicQuery } from './topic-calls.js';

type InTopic = { id: string };

/** Each list's item, and what narrows it. */
interface Listed {
  '/agents': [RosterEntry, unknown];
  '/alerts': [Alert & { raisedAt: string }, unknown];
  '/asks': [Ask & { topic: string }, unknown];
  '/channels': [Channel, unknown];
  '/epics': [EpicSummary, { topicId?: string }];
  '/jobs': [Job, unknown];
  '/messages': [FoundMessage, { search: string }];
  '/needs': [Need, unknown];
  '/notices': [Destination, unknown];
  '/overdue': [OverdueSubscription, unknown];
  '/parked': [ParkedItem, unknown];
  '/pull-requests': [OpenPullRequest, { state?: Readiness['state'] }];
  '/routes': [RoutingRule, unknown];
  '/runners': [Runner, unknown];
  '/sign-ins': [SignIn, unknown];
  '/subscriptions': [Subscription, unknown];
  '/sweeps': [Sweep, unknown];
  '/topics': [TopicSummary, TopicQuery];
  '/topics/:id/files': [TopicFile, InTopic];
  '/topics/:id/messages': [PostedMessage, InTopic & { before?: number }];
  '/topics/:id/notifications': [TopicNotification, InTopic & { since?: string; until?: string }];
  '/topics/:id/pushes': [Push, InTopic];
  '/topics/:id/turns': [TurnSummary, InTopic];
  '/unread': [UnreadTopics['topics'][number], { days?: number }];
  '/usage': [UsageRow, UsageQuery];
  '/users': [User, unknown];
  '/waits': [Wait, { topicId?: string; kind?: Wait['kind'] }];
}

export type ItemOf<Path extends ListPath> = Listed[Path][0];
export type ListQuery<Path extends ListPath> = Listed[Path][1] & PageRequest;

/** Reads page after page, until it has `limit` items or there are no more. */
export async function readList<Path extends ListPath>(
  call: CallApi,
  path: Path,
  query: ListQuery<Path>,
): Promise<Page<ItemOf<Path>>> {
  const { field, most, readsBackwards }: List = lists[path];
  const { id = '', limit = Infinity, page, ...filters } = query as PageRequest & Partial<InTopic>;
  const parts = path
    .split('/')
    .slice(1)
    .map((part) => (part === ':id' ? id : part));
  let items: ItemOf<Path>[] = [];
  let nextPage = page ?? null;
  do {
    const answer: Record<string, unknown> = await call('GET', parts, {
      query: { ...filters, limit: Math.min(limit - items.length, most), page: nextPage ?? undefined },
    });
    const more = answer[field] as ItemOf<Path>[];
    items = readsBackwards ? [...more, ...items] : [...items, ...more];
    // A server of an earlier release gives none.
    nextPage = (answer.nextPage as string | null | undefined) ?? null;
  } while (nextPage && items.length < limit);
  return { items, nextPage };
}
