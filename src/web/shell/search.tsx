import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ArrowRight, Hash, type LucideIcon, MessagesSquare, Search as SearchIcon, TextQuote } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api, describeError } from '../data/client.js';
import { recentTopicsQuery, topicPath, useChannels } from '../data/queries.js';
import { operationsTabs } from '../operations/tabs.js';
import { type Choice, useChoices } from '../parts/choices.js';
import { Dialog } from '../parts/dialog.js';
import { useSettled } from '../parts/use-settled.js';
import { useMe } from './me.js';

/** Goes anywhere: to a page, a channel, a topic, or a message by its words. */
export function Search({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [, navigate] = useLocation();
  const sought = typed.trim().toLowerCase();
  const search = useSettled(sought);
  const recent = useQuery(recentTopicsQuery).data ?? [];
  const found = useQuery({
    queryKey: ['search', search],
    queryFn: () => Promise.all([api.listTopics({ search, limit: 6 }), api.searchMessages(search, 12)]),
    enabled: search !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [topics = recent, messages = []] = (sought && found.data) || [];
  const matches = (text: string): boolean => text.toLowerCase().includes(sought);

  const choice = (href: string, Icon: LucideIcon, text: ReactNode, where = ''): Choice => ({
    key: href,
    content: (
      <>
        <Icon />
        <span className="grow">{text}</span>
        <small>{where}</small>
      </>
    ),
    pick() {
      navigate(href);
      onClose();
    },
  });
  const pages = { '/': 'Needs you', '/account': 'Account', ...(useMe().admin && operationsTabs) };
  const choices = [
    ...topics
      .filter(({ name, title }) => matches(`${name} ${title ?? ''}`))
      .slice(0, 6)
      .map((topic) =>
        choice(topicPath(topic), MessagesSquare, `${topic.name} ${topic.title ?? ''}`, `#${topic.channel}`),
      ),
    ...useChannels()
      .filter(({ name }) => matches(name))
      .slice(0, 5)
      .map(({ id, name }) => choice(`/channels/${id}`, Hash, name, 'Channel')),
    ...Object.entries(pages)
      .filter(([, name]) => matches(name))
      .map(([href, name]) => choice(href, ArrowRight, name, 'Page')),
    ...messages.map(({ topic, position, author, excerpt }) =>
      choice(`${topicPath(topic)}?at=${position}`, TextQuote, marked(excerpt, search), `${author} in ${topic.name}`),
    ),
  ];
  const { field, takeKey, list } = useChoices('Results', choices);
  const none = search !== sought || found.isFetching ? 'Searching…' : 'Nothing has those words. Try fewer.';

  return (
    <Dialog title="Search" className="search" onClose={onClose}>
      <div className="search-field">
        <SearchIcon />
        <input
          {...field}
          data-first
          role="combobox"
          aria-expanded={list !== null}
          aria-label="Search"
          placeholder="Search, or go to a page"
          maxLength={200}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={takeKey}
        />
      </div>
      {list ?? <p className="no-rows">{found.error ? describeError(found.error) : none}</p>}
    </Dialog>
  );
}

function marked(text: string, search: string): ReactNode {
  const words = search.match(/[\p{L}\p{N}]+/gu);
  if (!words) return text;
  const parts = text.split(new RegExp(`(${words.join('|')})`, 'iu'));
  return parts.map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
