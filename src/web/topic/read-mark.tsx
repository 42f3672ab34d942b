import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import { useIsVisible } from '../data/live.js';
import { refresh } from '../data/refresh.js';

/** Stands after the last message. A topic is read when this has been on the screen. */
export function ReadMark({ topic: { id, unread }, position }: { topic: TopicSummary; position: number }): ReactNode {
  const mark = useRef<HTMLDivElement>(null);
  const [isInView, setInView] = useState(false);
  const isDue = useIsVisible() && isInView && unread.count > 0;

  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setInView(seen.at(-1)?.isIntersecting === true));
    if (mark.current) observer.observe(mark.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!isDue) return;
    const showAsRead = (): void => [['lists'], ['topic', id, 'summary']].forEach((key) => refresh(key));
    // If it fails, the topic only stays unread.
    api.markRead(id, position).then(showAsRead, () => undefined);
  }, [isDue, id, position]);

  return <div ref={mark} className="read-mark" />;
}
