import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';

export interface Choice {
  key: string;
  content: ReactNode;
  pick: () => void;
  /** Picking it makes the list longer, so the person's place in it is kept. */
  extendsList?: boolean;
}

interface Choices {
  /** For the field in which the person types. Focus stays there. */
  field: { 'aria-autocomplete': 'list'; 'aria-controls'?: string; 'aria-activedescendant'?: string };
  /** True if the key was for the list. */
  takeKey: (event: KeyboardEvent) => boolean;
  list: ReactNode;
}

const reveal = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'nearest' });
};

/** A list under a field, in which the arrows move and Enter picks. */
export function useChoices(label: string, choices: Choice[]): Choices {
  const id = useId();
  const [activeKey, setActiveKey] = useState<string>();
  const active = Math.max(
    choices.findIndex(({ key }) => key === activeKey),
    0,
  );
  if (choices.length === 0) return { field: { 'aria-autocomplete': 'list' }, takeKey: () => false, list: null };

  /** The next list begins at its top again. */
  function pick(choice: Choice | undefined): void {
    if (!choice?.extendsList) setActiveKey(undefined);
    choice?.pick();
  }

  return {
    field: { 'aria-autocomplete': 'list', 'aria-controls': id, 'aria-activedescendant': `${id}-${active}` },
    takeKey(event) {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined || event.nativeEvent.isComposing) return false;
      event.preventDefault();
      if (step === 0) pick(choices[active]);
      else setActiveKey(choices.at((active + step) % choices.length)?.key);
      return true;
    },
    list: (
      <ul id={id} className="choices" role="listbox" aria-label={label}>
        {choices.map(({ key, content }, index) => (
          <li
            key={key}
            id={`${id}-${index}`}
            ref={index === active ? reveal : undefined}
            role="option"
            aria-selected={index === active}
            onMouseMove={() => setActiveKey(key)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => pick(choices[index])}
          >
            {content}
          </li>
        ))}
      </ul>
    ),
  };
}
