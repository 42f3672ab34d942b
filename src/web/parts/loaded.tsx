import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, LoaderCircle } from 'lucide-react';
import { createContext, type ReactNode } from 'react';
import { describeError } from '../data/client.js';
import { Sentence } from '../text/sentence.js';
import { Empty } from './empty.js';

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** When what is shown was last read, if it could not be read since. */
export const StaleSince = createContext<string | undefined>(undefined);

/** What has once been read stays on the page, even if reading it again fails. Its lists then say how old they are. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  if (query.data !== undefined) {
    const isStale = (query.failureReason ?? query.error) !== null && !query.isPlaceholderData;
    const since = isStale ? new Date(query.dataUpdatedAt).toISOString() : undefined;
    return <StaleSince value={since}>{children(query.data)}</StaleSince>;
  }
  if (!query.error) return <Loading />;
  const again = (
    <button className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  );
  return (
    <Empty icon={CloudOff} title="This could not be loaded" action={again}>
      <Sentence text={describeError(query.error)} />
    </Empty>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <LoaderCircle />
    </div>
  );
}
