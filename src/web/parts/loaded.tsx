import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../data/client.js';
import { Empty } from './empty.js';

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** What has once been read stays on the page, even if reading it again fails. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  const again = (
    <button className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  );
  return (
    <Empty icon={CloudOff} title="This could not be loaded" action={again}>
      {describeError(query.error)}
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
