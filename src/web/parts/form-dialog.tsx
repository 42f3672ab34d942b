import type { ReactNode } from 'react';
import { describeError } from '../data/client.js';
import { fieldAtFault } from '../data/errors.js';
import { useAction } from '../data/use-action.js';
import { Dialog } from './dialog.js';

/** Reads a field by its name. */
export type Fields = (name: string) => string;

interface Props {
  title: string;
  verb: string;
  danger?: boolean;
  done?: string;
  submit: (field: Fields) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once `submit` has worked. Otherwise it shows why, keeps what was typed, and goes to the field at fault. */
export function FormDialog({ title, verb, danger, done, submit, onClose, children }: Props): ReactNode {
  const action = useAction(submit, { done, showsError: true });
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          const values = new FormData(event.currentTarget);
          const field: Fields = (name) => (values.get(name) as string | null)?.trim() ?? '';
          const { elements } = event.currentTarget;
          const onError = (error: Error): void =>
            (elements.namedItem(fieldAtFault(error) ?? '') as Partial<HTMLElement> | null)?.focus?.();
          if (!action.isPending) action.mutate(field, { onSuccess: onClose, onError });
        }}
      >
        {children}
        {action.error && (
          <p className="bad" role="alert">
            {describeError(action.error)}
          </p>
        )}
        <footer>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className={`button ${danger ? 'danger' : 'primary'}`} aria-disabled={action.isPending}>
            {verb}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
