import './sidebar.css';
import { Activity, ChartColumn, Inbox, Keyboard, Network, Search, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import logo from '../logo.svg';
import { useNeedCount } from '../needs/open-needs.js';
import { Avatar } from '../parts/avatar.js';
import { useKey } from '../parts/use-key.js';
import { AgentTree } from './agent-tree.js';
import { useMe } from './me.js';
import { NavLink } from './nav-link.js';
import { useOpenOverlay } from './overlays.js';

/** Follows the link to the topic that is `step` away from the current one. */
function stepThroughTopics(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>('.sidebar .topic-link')];
  const current = links.findIndex((link) => link.ariaCurrent);
  const next = links[current < 0 ? 0 : current + step];
  next?.focus();
  next?.click();
}

export function Sidebar({ onLeave }: { onLeave?: () => void }): ReactNode {
  const me = useMe();
  const open = useOpenOverlay();
  const [path] = useLocation();
  const needs = useNeedCount();
  useKey('j', () => stepThroughTopics(1));
  useKey('k', () => stepThroughTopics(-1));

  return (
    <nav
      className="sidebar"
      aria-label="Workspace"
      onClick={({ target }) => (target as Element).closest('a') && onLeave?.()}
    >
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        <strong>Doorsill</strong>
        <button className="icon-button" aria-label="Search" title="Search (/)" onClick={() => open('search')}>
          <Search />
        </button>
        <button className="icon-button" aria-label="New topic" title="New topic (C)" onClick={() => open('new-topic')}>
          <SquarePen />
        </button>
      </div>
      <NavLink href="/">
        <Inbox />
        <span className="grow">Needs you</span>
        {needs > 0 && <span className="count warn">{needs}</span>}
      </NavLink>
      <NavLink href="/epics" isCurrent={path.startsWith('/epics')}>
        <Network />
        <span className="grow">Epics</span>
      </NavLink>
      <NavLink href="/insights">
        <ChartColumn />
        <span className="grow">Insights</span>
      </NavLink>
      {me.admin && (
        <NavLink href="/operations" isCurrent={path.startsWith('/operations')}>
          <Activity />
          <span className="grow">Operations</span>
        </NavLink>
      )}
      <AgentTree />
      <div className="sidebar-foot">
        <NavLink href="/account">
          <Avatar name={me.handle ?? ''} small />
          <span className="grow">{me.handle}</span>
        </NavLink>
        <button
          className="icon-button"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={() => open('shortcuts')}
        >
          <Keyboard />
        </button>
      </div>
    </nav>
  );
}
