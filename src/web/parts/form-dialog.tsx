import type { ReactNode } from 'react';
import { describeError } from '../data/client.js';
import { fieldAtFault } from '../data/errors.js';
import { useAction } from '../data/use-action.js';
import { Sentence } from '../text/sentence.js';
import { Dialog } from './dialog.js';

/** Reads a field by its name. */
export type Fields = (name: string) => string;

function fieldsOf(form: HTMLFormElement): Fields {
  const values = new FormData(form);
  return (name) => (values.get(name) as string | null)?.trim() ?? '';
}

interface Props {
  title: string;
  verb: string;
  danger?: boolean;
  done?: string;
  submit: (field: Fields) => Promise<unknown>;
  /** For a form that remembers what was typed. */
  onChange?: (field: Fields) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once `submit` has worked. Otherwise it shows why, keeps what was typed, and goes to the field at fault. */
export function FormDialog({ title, verb, danger, done, submit, onChange, onClose, children }: Props): ReactNode {
  const action = useAction(submit, { done, showsError: true });
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="form"
        onChange={({ currentTarget }) => onChange?.(fieldsOf(currentTarget))}
        onSubmit={(event) => {
          event.preventDefault();
          const { elements } = event.currentTarget;
          const onError = (error: Error): void =>
            (elements.namedItem(fieldAtFault(error) ?? '') as Partial<HTMLElement> | null)?.focus?.();
          if (!action.isPending) action.mutate(fieldsOf(event.currentTarget), { onSuccess: onClose, onError });
        }}
      >
        {children}
        {action.error && (
          <p className="bad" role="alert">
            <Sentence text={describeError(action.error)} />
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
