import './operations.css';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { NavLink } from '../shell/nav-link.js';
import { Page } from '../shell/page.js';
import { Agents } from './agents.js';
import { Deliveries } from './deliveries.js';
import { DeliveryTimeline } from './delivery-timeline.js';
import { Health } from './health.js';
import { Jobs } from './jobs.js';
import { Notices } from './notices.js';
import { People } from './people.js';
import { Routing } from './routing.js';
import { Sweeps } from './sweeps.js';
import { operationsTabs } from './tabs.js';
import { Usage } from './usage.js';

export default function OperationsPage(): ReactNode {
  const current = useLocation()[0].split('/').slice(0, 3).join('/');
  const tabs = (
    <nav className="tabs" aria-label="Operations">
      {Object.entries(operationsTabs).map(([href, name]) => (
        <NavLink key={href} href={href} isCurrent={href === current}>
          {name}
        </NavLink>
      ))}
    </nav>
  );
  return (
    <Page title="Operations" tabs={tabs}>
      <Switch>
        <Route path="/operations" component={Health} />
        <Route path="/operations/deliveries" component={Deliveries} />
        <Route path="/operations/deliveries/:id">{({ id }) => <DeliveryTimeline id={decodeURIComponent(id)} />}</Route>
        <Route path="/operations/sweeps" component={Sweeps} />
        <Route path="/operations/agents" component={Agents} />
        <Route path="/operations/usage" component={Usage} />
        <Route path="/operations/jobs" component={Jobs} />
        <Route path="/operations/notices" component={Notices} />
        <Route path="/operations/routing" component={Routing} />
        <Route path="/operations/people" component={People} />
        <Redirect to="/operations" replace />
      </Switch>
    </Page>
  );
}
