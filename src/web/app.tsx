import { useQuery } from '@tanstack/react-query';
import { Compass, Lock } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { meQuery } from './data/queries.js';
import { AccountPage } from './pages/account.js';
import { ChannelPage } from './pages/channel.js';
import { NeedsYouPage } from './pages/needs-you.js';
import { SignInPage } from './pages/sign-in.js';
import { Empty } from './parts/empty.js';
import { Loaded } from './parts/loaded.js';
import { MeContext } from './shell/me.js';
import { Page } from './shell/page.js';
import { Shell } from './shell/shell.js';
import { TopicPage } from './topic/topic-page.js';

const EpicPage = lazy(() => import('./epics/epic-page.js'));
const EpicsPage = lazy(() => import('./epics/epics-page.js'));
const InsightsPage = lazy(() => import('./insights/insights-page.js'));
const OperationsPage = lazy(() => import('./operations/operations-page.js'));

export function App(): ReactNode {
  const [path] = useLocation();
  return (
    <Loaded query={useQuery(meQuery)}>
      {(me) =>
        me && path !== '/sign-in' ? (
          <MeContext value={me}>
            <Shell>
              <Pages isAdmin={me.admin} />
            </Shell>
          </MeContext>
        ) : (
          <SignInPage me={me} />
        )
      }
    </Loaded>
  );
}

function Pages({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const topic = ({ id }: { id: string }): ReactNode => <TopicPage key={id} id={id} />;
  const home = <Link href="/">See what needs you</Link>;
  return (
    <Switch>
      <Route path="/" component={NeedsYouPage} />
      <Route path="/channels/:channel/topics/:id">{topic}</Route>
      <Route path="/topics/:id">{topic}</Route>
      <Route path="/channels/:id">{({ id }) => <ChannelPage key={id} id={id} />}</Route>
      <Route path="/epics" component={EpicsPage} />
      <Route path="/epics/:issue">{({ issue }) => <EpicPage key={issue} issue={issue} />}</Route>
      <Route path="/insights" component={InsightsPage} />
      <Route path="/account" component={AccountPage} />
      <Route path="/operations/*?">
        {isAdmin ? (
          <OperationsPage />
        ) : (
          <Page title="Operations">
            <Empty icon={Lock} title="Operations is for admins" action={home}>
              An admin can make you one, under Operations, People.
            </Empty>
          </Page>
        )}
      </Route>
      <Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no such page" action={home} />
        </Page>
      </Route>
    </Switch>
  );
}
