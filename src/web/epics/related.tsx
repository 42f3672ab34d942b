import { Fragment, type ReactNode, useState } from 'react';
import type { Epic } from '../../client/index.js';

interface Props {
  epic: Epic;
  label: string;
  ids: string[];
  goTo: (id: string) => void;
}

const few = 8;

/** Names other issues. Each name leads to that issue's row. */
export function Related({ epic, label, ids, goTo }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);

  function nameOf(id: string): ReactNode {
    const issue = epic.issues.find((one) => one.id === id);
    if (!issue) return id === epic.id ? epic.identifier : 'an issue that has yet to be read';
    return (
      <button type="button" title={issue.title} onClick={() => goTo(id)}>
        {issue.identifier}
      </button>
    );
  }

  return (
    <span className="related">
      {label}{' '}
      {ids.slice(0, showsAll ? undefined : few).map((id, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          {nameOf(id)}
        </Fragment>
      ))}{' '}
      {ids.length > few && (
        <button type="button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `and ${ids.length - few} more`}
        </button>
      )}
    </span>
  );
}
