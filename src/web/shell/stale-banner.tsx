import { CloudOff, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../data/errors.js';
import { readFailedAgain, useReadFailure } from '../data/stale.js';

/** Says so whenever anything on the page may be out of date. */
export function StaleBanner({ isLive }: { isLive: boolean }): ReactNode {
  const failure = useReadFailure();
  return (
    <div role="status">
      {!isLive && (
        <p className="offline">
          <WifiOff /> Reconnecting. This page may be out of date. What you are writing is kept.
        </p>
      )}
      {isLive && failure && (
        <p className="offline">
          <CloudOff />
          <span>Part of this page could not be refreshed, and may be out of date. {describeError(failure)}</span>
          <button onClick={readFailedAgain}>Refresh</button>
        </p>
      )}
    </div>
  );
}
