import './shell.css';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, Suspense, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { useLiveChanges } from '../data/live.js';
import { useNotifications } from '../needs/notifications.js';
import { Boundary } from '../parts/boundary.js';
import { Dialog } from '../parts/dialog.js';
import { Empty } from '../parts/empty.js';
import { Loading } from '../parts/loaded.js';
import { Toasts } from '../parts/toasts.js';
import { useKey } from '../parts/use-key.js';
import { NewTopic } from './new-topic.js';
import { OpenOverlay, type Overlay } from './overlays.js';
import { Search } from './search.js';
import { Shortcuts } from './shortcuts.js';
import { Sidebar } from './sidebar.js';
import { StaleBanner } from './stale-banner.js';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [path, navigate] = useLocation();
  const [overlay, open] = useState<Overlay>();
  const close = (): void => open(undefined);
  const main = useRef<HTMLElement>(null);
  const isLive = useLiveChanges();
  useNotifications();
  useKey('mod+k', () => open('search'));
  useKey('/', () => open('search'));
  useKey('c', () => open('new-topic'));
  useKey('?', () => open('shortcuts'));
  useKey('h', () => navigate('/'));

  return (
    <OpenOverlay value={open}>
      <div className="shell">
        <button className="button skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <Sidebar />
        <main ref={main} tabIndex={-1}>
          <StaleBanner isLive={isLive} />
          <Boundary key={path.split('/')[1]} fallback={<Broken />}>
            <Suspense fallback={<Loading />}>{children}</Suspense>
          </Boundary>
        </main>
      </div>
      {overlay === 'search' && <Search onClose={close} />}
      {overlay === 'new-topic' && <NewTopic onClose={close} />}
      {overlay === 'shortcuts' && <Shortcuts onClose={close} />}
      {overlay === 'menu' && (
        <Dialog title="Menu" className="drawer" onClose={close}>
          <Sidebar onLeave={close} />
        </Dialog>
      )}
      <Toasts />
    </OpenOverlay>
  );
}

function Broken(): ReactNode {
  const reload = (
    <button className="button" onClick={() => location.reload()}>
      Reload
    </button>
  );
  return (
    <Empty icon={RefreshCw} title="This page could not be shown" action={reload}>
      Doorsill may have been upgraded since you opened it.
    </Empty>
  );
}
