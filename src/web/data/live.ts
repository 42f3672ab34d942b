import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Change } from '../../client/index.js';
import { root } from './client.js';
import { refresh, refreshAll } from './refresh.js';

/** The server sends something every 20 seconds. */
const patienceMs = { first: 5000, later: 45_000 };

function apply(change: Change): void {
  const [what = '', ...id] = change.split('/');
  refresh([what, ...id]);
  // A wait or a budget of a whole agent shows on each of its topics.
  if (what === 'accounts') for (const key of ['me', 'topic']) refresh([key]);
  if (what !== 'log') refresh(['lists'], 500);
}

/** Follows the server's changes until the returned function is called. Each new connection begins by catching up. */
function follow(onStatus: (isLive: boolean) => void): () => void {
  let source: EventSource;
  let timer: number;
  let failures = 0;

  function stop(): void {
    source.close();
    clearTimeout(timer);
  }

  function connect(): void {
    let isFirst = true;
    source = new EventSource(`${root}/api/v1/changes`);
    timer = window.setTimeout(reconnect, patienceMs.first);
    source.addEventListener('error', reconnect);
    source.addEventListener('message', ({ data }: MessageEvent<string>) => {
      clearTimeout(timer);
      timer = window.setTimeout(reconnect, patienceMs.later);
      if (isFirst) refreshAll();
      (JSON.parse(data) as Change[]).forEach(apply);
      [isFirst, failures] = [false, 0];
      onStatus(true);
    });
  }

  // EventSource would give up for good at a proxy's 502.
  function reconnect(): void {
    stop();
    onStatus(false);
    // This finds a sign-in that has ended, and keeps the page current behind a proxy that holds streams back.
    refreshAll();
    timer = window.setTimeout(connect, Math.min(500 * 2 ** failures++, 5000));
  }

  connect();
  return stop;
}

/** False while the connection is lost. A hidden tab holds none, since a browser allows a host only six. */
export function useLiveChanges(): boolean {
  const [isLive, setLive] = useState(true);
  const isVisible = useIsVisible();
  useEffect(() => (isVisible ? follow(setLive) : undefined), [isVisible]);
  return isLive;
}

function watchVisibility(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

export function useIsVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => !document.hidden);
}
