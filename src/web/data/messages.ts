import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { PostedMessage } from '../../client/index.js';
import { api, cache } from './client.js';
import { refresh } from './refresh.js';

const limit = 50;

/** An unbroken run of a topic's messages. One that reaches the end grows as the topic does. */
export interface Stretch {
  messages: PostedMessage[];
  hasEarlier: boolean;
  hasLater: boolean;
}

export interface Messages {
  query: UseQueryResult<Stretch>;
  extend: (direction: 'earlier' | 'later') => Promise<void>;
}

/** The latest messages, or those around a position. Only one page is read, however long the topic is. */
export function useMessages(topicId: string, around: number | undefined): Messages {
  const queryKey = ['topic', topicId, 'messages', around];
  const known = (): Stretch | undefined => cache.getQueryData(queryKey);

  /** Joins them to what is known by now, which another read may have added to. */
  function joined(messages: PostedMessage[], ends: Partial<Stretch>): Stretch {
    const all = new Map([...messages, ...(known()?.messages ?? [])].map((message) => [message.position, message]));
    const inOrder = [...all.values()].sort((a, b) => a.position - b.position);
    return { hasEarlier: false, hasLater: false, ...known(), ...ends, messages: inOrder };
  }

  async function readFirst(): Promise<Stretch> {
    const [earlier, later] = await Promise.all([
      api.listMessages(topicId, { before: around, limit }),
      around === undefined ? [] : api.listMessages(topicId, { after: around - 1, limit }),
    ]);
    return joined([...earlier, ...later], { hasEarlier: earlier.length === limit, hasLater: later.length === limit });
  }

  async function catchUp({ messages, hasLater }: Stretch): Promise<Stretch> {
    const news: PostedMessage[] = [];
    for (let isBehind = !hasLater; isBehind;) {
      const page = await api.listMessages(topicId, { after: (news.at(-1) ?? messages.at(-1))?.position ?? 0, limit });
      news.push(...page);
      isBehind = page.length === limit;
    }
    return joined(news, {});
  }

  const query = useQuery({
    queryKey,
    queryFn() {
      const stretch = known();
      return stretch ? catchUp(stretch) : readFirst();
    },
  });

  async function extend(direction: 'earlier' | 'later'): Promise<void> {
    const { messages = [] } = known() ?? {};
    const from = direction === 'earlier' ? { before: messages[0]?.position } : { after: messages.at(-1)?.position };
    const page = await api.listMessages(topicId, { ...from, limit });
    const hasMore = page.length === limit;
    cache.setQueryData(
      queryKey,
      joined(page, direction === 'earlier' ? { hasEarlier: hasMore } : { hasLater: hasMore }),
    );
    refresh(['topic', topicId]);
  }

  return { query, extend };
}
