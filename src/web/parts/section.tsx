import { type ReactNode, useId } from 'react';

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
  if (of.length === 0) return <p className="rows no-rows">{none}</p>;
  return (
    <ul className="rows">
      {of.map((item) => (
        <li key={item.id}>{children(item)}</li>
      ))}
    </ul>
  );
}
