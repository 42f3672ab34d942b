import { Ellipsis, Search as SearchIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'wouter';
import { describeError } from '../data/errors.js';
import { type Choice, useChoices } from '../parts/choices.js';
import { Dialog } from '../parts/dialog.js';
import { useSettled } from '../parts/use-settled.js';
import { useResults } from './search-results.js';

/** Goes anywhere: to a page, a channel, a topic, or a message by its words. */
export function Search({ onClose }: { onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState('');
  // An Enter that comes before the results waits for them, and then opens the first.
  const [isEntered, setEntered] = useState(false);
  const settled = useSettled(typed.trim());
  const search = isEntered ? typed.trim() : settled;
  const { results, isCurrent, error, showMore } = useResults(search);
  const isReady = isCurrent && search === typed.trim();

  const choices = results.map(({ href, Icon, text, where }, index): Choice => ({
    // A new search begins at the top, and more results go on from where the last ended.
    key: `${search} ${index}`,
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
  }));
  const more = (
    <>
      <Ellipsis /> Show more results
    </>
  );
  const { field, takeKey, list } = useChoices(
    'Results',
    showMore
      ? [...choices, { key: `${search} ${choices.length}`, content: more, pick: showMore, extendsList: true }]
      : choices,
  );
  const openFirst = useEffectEvent(() => choices[0]?.pick());
  useEffect(() => (isEntered && isReady ? openFirst() : undefined), [isEntered, isReady]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !isReady && !event.nativeEvent.isComposing) setEntered(true);
    else takeKey(event);
  }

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
          onChange={({ target }) => {
            setTyped(target.value);
            setEntered(false);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      {list}
      {error && <p className="no-rows">{describeError(error)}</p>}
      {!error && !list && <p className="no-rows">{isReady ? 'Nothing has those words. Try fewer.' : 'Searching…'}</p>}
    </Dialog>
  );
}
