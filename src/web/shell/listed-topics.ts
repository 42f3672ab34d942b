import type { TopicSummary, UnreadTopics } from '../../client/index.js';

/** A topic in the sidebar. Only the latest, and the open one, come with their state. */
export type ListedTopic = UnreadTopics['topics'][number] & { summary?: TopicSummary };

interface Known {
  recent: TopicSummary[];
  unread: UnreadTopics['topics'];
  open: TopicSummary | undefined;
}

const quietTopicsShown = 4;

/** A whole agent's wait shows on the agent, and would otherwise list all its topics. */
const isActive = ({ asking, working, waiting }: TopicSummary): boolean =>
  asking || working || waiting?.scope === 'topic';

/**
 * Each channel's latest topics, and all that are active, unread or open. `held` is what was listed before. Those stay,
 * in their order, and newcomers go above them.
 */
export function listedTopics({ recent, unread, open }: Known, held: ListedTopic[]): ListedTopic[] {
  const summaries = new Map([...recent, ...(open ? [open] : [])].map((topic) => [topic.id, topic]));
  const counted = new Map(unread.map((topic) => [topic.id, topic]));
  const isLatest = (topic: TopicSummary): boolean =>
    recent.filter(({ channelId }) => channelId === topic.channelId).indexOf(topic) < quietTopicsShown;
  const wanted = [
    ...recent.filter((topic) => isLatest(topic) || isActive(topic) || counted.has(topic.id) || topic.id === open?.id),
    ...unread,
    ...(open ? [open] : []),
  ];
  const heldIds = new Set(held.map(({ id }) => id));
  const inOrder = new Map([...wanted.filter(({ id }) => !heldIds.has(id)), ...held].map((topic) => [topic.id, topic]));
  return Array.from(inOrder, ([id, known]) => {
    const summary = summaries.get(id);
    const { name, title, channelId } = summary ?? counted.get(id) ?? known;
    return { id, name, title, channelId, count: counted.get(id)?.count ?? 0, summary };
  });
}
