import { LoaderCircle, Paperclip } from 'lucide-react';
import { type KeyboardEvent, type SyntheticEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { completeMention } from '../../platform/shared/mentions.js';
import { useHomeChannels } from '../data/queries.js';
import type { Draft } from '../data/use-draft.js';
import { attach } from '../files/attach.js';
import { Avatar } from '../parts/avatar.js';
import { useChoices } from '../parts/choices.js';

/** A text area in a form. Enter submits it, `@` offers the agents, and files can be pasted or dropped in. */
export function MessageField({ draft, label }: { draft: Draft; label: string }): ReactNode {
  const { text, setText } = draft;
  const picker = useRef<HTMLInputElement>(null);
  const [uploads, setUploads] = useState(0);
  const [problems, setProblems] = useState<string[]>([]);
  const area = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number>();
  const [dismissedAt, setDismissedAt] = useState<string>();
  const before = text.slice(0, caret ?? 0);

  function mention(handle: string): void {
    const start = `${before.slice(0, before.lastIndexOf('@'))}@${handle} `;
    flushSync(() => {
      setText(start + text.slice(before.length));
      setCaret(start.length);
    });
    area.current?.setSelectionRange(start.length, start.length);
  }

  const statuses = new Map(useHomeChannels().map(({ agent }) => [agent.handle, agent.status]));
  const choices = completeMention(dismissedAt === text ? '' : before, [...statuses.keys()])
    .slice(0, 6)
    .map((handle) => ({
      // Each letter that is typed goes back to the closest.
      key: `${before.length}/${handle}`,
      pick: () => mention(handle),
      content: (
        <>
          <Avatar name={handle} isAgent small status={statuses.get(handle)} />
          <span className="grow">{handle}</span>
          <small>{statuses.get(handle)}</small>
        </>
      ),
    }));
  const { field, takeKey, list } = useChoices('Agents to mention', choices);

  function takeFiles(event: SyntheticEvent, given: FileList | null): void {
    if (!given?.length) return;
    event.preventDefault();
    setUploads((count) => count + 1);
    void attach(draft, [...given])
      .then(setProblems)
      .finally(() => setUploads((count) => count - 1));
  }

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
          setProblems([]);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          // Office programs copy a picture of the text along with it.
          if (!event.clipboardData.types.includes('text/rtf')) takeFiles(event, event.clipboardData.files);
        }}
        onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
        onDrop={(event) => takeFiles(event, event.dataTransfer.files)}
      />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => {
          takeFiles(event, event.target.files);
          event.target.value = '';
        }}
      />
      <button
        type="button"
        className="icon-button attach"
        aria-label="Attach files"
        title="Attach files"
        aria-busy={uploads > 0}
        onClick={() => picker.current?.click()}
      >
        {uploads > 0 ? <LoaderCircle className="busy" /> : <Paperclip />}
      </button>
      {problems.length > 0 && (
        <p className="bad attach-problems" role="alert">
          {problems.join(' ')}
        </p>
      )}
      {list}
    </>
  );
}
