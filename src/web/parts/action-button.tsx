import { type MouseEvent, type ReactNode, useState } from 'react';
import { useAction } from '../data/use-action.js';
import { FormDialog } from './form-dialog.js';

interface Props {
  act: () => Promise<unknown>;
  done?: string;
  /** For what cannot be undone. */
  confirm?: { title: string; consequence: string; verb: string };
  className?: string;
  children: ReactNode;
}

/** While it works it is not `disabled`, which would drop the keyboard's focus. */
export function ActionButton({ act, done, confirm, className = 'button', children }: Props): ReactNode {
  const action = useAction(act, { done });
  const [isAsking, setAsking] = useState(false);

  function press({ detail: clicks }: MouseEvent): void {
    // The server can be done before the second half of a double click comes.
    if (clicks > 1) return;
    if (confirm) setAsking(true);
    else action.mutate();
  }

  return (
    <>
      <button
        type="button"
        className={className}
        aria-disabled={action.isPending}
        onClick={action.isPending ? undefined : press}
      >
        {children}
      </button>
      {confirm && isAsking && (
        <FormDialog {...confirm} danger done={done} submit={act} onClose={() => setAsking(false)}>
          <p className="muted">{confirm.consequence}</p>
        </FormDialog>
      )}
    </>
  );
}
