import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';

interface Props {
  title: string;
  onClose: () => void;
  /** With a class of its own, it shows no heading. */
  className?: string;
  /** What it shows cannot be had again, so a click beside it does not close it. */
  staysOpen?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps focus inside, and gives it back afterwards. */
export function Dialog({ title, onClose, className, staysOpen, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      className={className ?? 'dialog'}
      aria-labelledby={titleId}
      onClose={onClose}
      onMouseDown={({ target }) => target === dialog.current && !staysOpen && onClose()}
    >
      <div>
        <header hidden={className !== undefined}>
          <h2 id={titleId}>{title}</h2>
          <button className="icon-button" aria-label="Close" onClick={onClose}>
            <X />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}
