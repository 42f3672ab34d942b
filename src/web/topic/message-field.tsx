import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useHomeChannels } from '../data/queries.js';
import type { Draft } from '../data/use-draft.js';
import { Avatar } from '../parts/avatar.js';
import { useChoices } from '../parts/choices.js';

/** A text area in a form. Enter submits it, and `@` offers the agents. */
export function MessageField({ draft: { text, setText }, label }: { draft: Draft; label: string }): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number>();
  const [dismissedAt, setDismissedAt] = useState<string>();
  const before = text.slice(0, caret ?? 0);
  const begun = dismissedAt === text ? undefined : /(?:^|[\s(])@([\w-]*)$/.exec(before.slice(-70))?.[1]?.toLowerCase();

  function mention(handle: string): void {
    const start = `${before.slice(0, before.lastIndexOf('@'))}@${handle} `;
    flushSync(() => {
      setText(start + text.slice(before.length));
      setCaret(start.length);
    });
    area.current?.setSelectionRange(start.length, start.length);
  }

  const choices = useHomeChannels()
    .filter(({ agent }) => begun !== undefined && agent.handle.includes(begun))
    .slice(0, 6)
    .map(({ agent: { handle, status } }) => ({
      key: handle,
      pick: () => mention(handle),
      content: (
        <>
          <Avatar name={handle} isAgent small status={status} />
          <span className="grow">{handle}</span>
          <small>{status}</small>
        </>
      ),
    }));
  const { field, takeKey, list } = useChoices('Agents to mention', choices);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (takeKey(event) || event.nativeEvent.isComposing) return;
    if (event.key === 'Escape' && list) {
      event.preventDefault();
      setDismissedAt(text);
    } else if (event.key === 'Escape') {
      event.currentTarget.blur();
      // A phone's keyboard has no Shift to ask for a new line with.
    } else if (event.key === 'Enter' && !event.shiftKey && !matchMedia('(pointer: coarse)').matches) {
      event.preventDefault();
      if (text.trim()) event.currentTarget.form?.requestSubmit();
    }
  }

  return (
    <>
      <textarea
        {...field}
        ref={area}
        required
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
      />
      {list}
    </>
  );
}
