import { type ReactNode, use, useId } from 'react';
import { StaleSince } from './loaded.js';
import { Moment } from './time.js';

interface Props {
  title: string;
  hint?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, action, children }: Props): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {hint && <p className="muted">{hint}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

interface RowsProps<Item> {
  of: Item[];
  /** What to say when there are none. */
  none?: ReactNode;
  children: (item: Item) => ReactNode;
}

export function Rows<Item extends { id: string | number }>({ of, none, children }: RowsProps<Item>): ReactNode {
  const staleSince = use(StaleSince);
  const stale = staleSince && (
    <span className="stale warn">
      Out of date. {of.length === 0 ? 'There was none' : 'This is how it was'} at <Moment at={staleSince} />.
    </span>
  );
  if (of.length === 0) return <p className="rows no-rows">{stale ?? none}</p>;
  return (
    <ul className="rows">
      {stale && <li>{stale}</li>}
      {of.map((item) => (
        <li key={item.id}>{children(item)}</li>
      ))}
    </ul>
  );
}
