import { useRef, useState } from 'react';
import { useMe } from '../shell/me.js';
import { readStored, store } from './stored.js';

export interface Draft {
  text: string;
  setText: (text: string) => void;
  /** The text now, for code that has waited since it was rendered. */
  read: () => string;
  /** Runs `work`, such as an upload, after any earlier. Sending waits for it. */
  holdWhile: <Result>(work: () => Promise<Result>) => Promise<Result>;
  /** Empties the draft once `post` has worked. The same text always has the same ID, so a second try posts no copy. */
  send: <Result>(post: (text: string, requestId: string) => Promise<Result>) => Promise<Result>;
}

/** Text being written, which outlives a reload, a lost connection and the end of a sign-in. */
export function useDraft(name: string): Draft {
  const key = `draft:${useMe().handle}:${name}`;
  const [draft, setDraft] = useState(() => readStored(key, { text: '', requestId: '' }));
  const latest = useRef(draft);
  const held = useRef<Promise<unknown>>(Promise.resolve());

  function setText(text: string): void {
    // `randomUUID` is missing over plain http.
    latest.current = { text, requestId: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    store(key, text ? latest.current : undefined);
    setDraft(latest.current);
  }

  return {
    text: draft.text,
    setText,
    read: () => latest.current.text,
    holdWhile(work) {
      const working = held.current.then(work);
      held.current = Promise.allSettled([working]);
      return working;
    },
    async send(post) {
      await held.current;
      const { text, requestId } = latest.current;
      const result = await post(text, requestId);
      // What was typed meanwhile stays.
      if (latest.current.text.startsWith(text)) setText(latest.current.text.slice(text.length));
      return result;
    },
  };
}
