import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { isRefusal } from '../../client/http.js';
import { toast } from '../parts/toasts.js';
import { useMe } from '../shell/me.js';
import { api } from './client.js';
import { readStored, store } from './stored.js';

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** The text now, for code that has waited since it was rendered. */
  read: () => string;
  /** Runs `work`, such as an upload, after any earlier. Sending waits for it. */
  holdWhile: <Result>(work: () => Promise<Result>) => Promise<Result>;
  /** It was sent, and no answer has said whether it arrived. */
  isUnconfirmed: boolean;
  /** Rejects unless the message is known to have arrived. */
  send: (post: (text: string, requestId: string) => Promise<{ topicId: string }>) => Promise<void>;
}

interface Stored {
  text: string;
  requestId: string;
  isUnconfirmed?: boolean;
}

// `randomUUID` is missing over plain http.
const unsent = (text: string): Stored => ({ text, requestId: crypto.getRandomValues(new Uint32Array(4)).join('-') });

/**
 * Text being written, which outlives a reload, a lost connection and the end of a sign-in. After a lost answer it keeps
 * its request ID through any edit, so it cannot be posted twice, and `onSent` is called as soon as it is found to have arrived.
 */
export function useDraft(name: string, onSent: (topicId: string) => void): Draft {
  const key = `draft:${useMe().handle}:${name}`;
  const [draft, setDraft] = useState(() => readStored(key, unsent('')));
  const [isSending, setSending] = useState(false);
  const latest = useRef(draft);
  const held = useRef<Promise<unknown>>(Promise.resolve());

  function save(next: Stored): void {
    latest.current = next;
    store(key, next.text ? next : undefined);
    setDraft(next);
  }

  /** Takes what has arrived out of the draft. What was typed since stays. */
  function settle({ topicId, text }: { topicId: string; text: string }, isLate: boolean): void {
    const [sent, now] = [text.trim(), latest.current.text.trimStart()];
    const left = now.startsWith(sent) ? now.slice(sent.length).trimStart() : now;
    save(unsent(left));
    if (isLate)
      toast(`Your message had arrived.${left && ' What you changed since is not sent, and is still in the draft.'}`);
    onSent(topicId);
  }

  const { data: arrived } = useQuery({
    // Any change to a topic may be its arrival.
    queryKey: ['lists', 'sent', draft.requestId],
    queryFn: () => api.findSentMessage(draft.requestId),
    enabled: draft.isUnconfirmed === true && !isSending,
  });
  useEffect(() => {
    if (arrived && !isSending && latest.current === draft) settle(arrived, true);
  });

  return {
    text: draft.text,
    setText: (text) => save(text && latest.current.isUnconfirmed ? { ...latest.current, text } : unsent(text)),
    read: () => latest.current.text,
    isUnconfirmed: draft.isUnconfirmed === true,
    holdWhile(work) {
      const working = held.current.then(work);
      held.current = Promise.allSettled([working]);
      return working;
    },
    async send(post) {
      await held.current;
      const { text, requestId, isUnconfirmed } = latest.current;
      setSending(true);
      save({ text, requestId, isUnconfirmed: true });
      try {
        settle({ ...(await post(text, requestId)), text }, false);
      } catch (error) {
        // A refusal settles only this try. It may be that an earlier one has taken the ID.
        const isRefused = isRefusal(error) && !isUnconfirmed;
        if (isRefused) save(unsent(latest.current.text));
        const found = !isRefused && (await api.findSentMessage(requestId).catch(() => null));
        if (!found) throw error;
        settle(found, found.text !== text || isUnconfirmed === true);
      } finally {
        setSending(false);
      }
    },
  };
}
