import { Menu } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useNeedCount } from '../needs/open-needs.js';
import { useOpenOverlay } from './overlays.js';

interface BarProps {
  title: string;
  /** Shown in place of the plain title. */
  heading?: ReactNode;
  actions?: ReactNode;
}

export function Bar({ title, heading, actions }: BarProps): ReactNode {
  const open = useOpenOverlay();
  const needs = useNeedCount();
  useEffect(() => {
    document.title = `${needs > 0 ? `(${needs}) ` : ''}${title} · Doorsill`;
    return () => void (document.title = 'Doorsill');
  }, [needs, title]);
  return (
    <header className="bar">
      <button className="icon-button menu-button" aria-label="Menu" onClick={() => open('menu')}>
        <Menu />
      </button>
      <div className="bar-heading">{heading ?? <h1>{title}</h1>}</div>
      {actions}
    </header>
  );
}

export function Page({ children, tabs, ...bar }: BarProps & { tabs?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <Bar {...bar} />
      {tabs}
      <div className="page" tabIndex={0}>
        <div className="column">{children}</div>
      </div>
    </>
  );
}
