import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Epic } from '../../client/index.js';
import { type ChildState, childStates, childStateWords } from '../../platform/shared/epic.js';
import { Section } from '../parts/section.js';
import { IssueRow } from './issue-row.js';
import { layOut } from './lanes.js';
import { childLook } from './looks.js';
import { Rail } from './rail.js';

/** So many are taken in at a glance, with no filter. */
const few = 6;

export function Graph({ epic }: { epic: Epic }): ReactNode {
  const [only, setOnly] = useState<ChildState>();
  const inState = (state: ChildState): Epic['issues'] =>
    epic.issues.filter((issue) => issue.state === state && !issue.isOutside);
  const issues = only ? inState(only) : epic.issues;
  const { rows, count, isWhole } = layOut(issues);

  function goTo(id: string): void {
    if (!issues.some((issue) => issue.id === id)) flushSync(() => setOnly(undefined));
    document.getElementById(`issue-${id}`)?.focus();
  }

  const filter = (only !== undefined || epic.issues.length > few) && (
    <select
      aria-label="Show"
      value={only ?? ''}
      onChange={({ target }) => setOnly(childStates.find((state) => state === target.value))}
    >
      <option value="">All</option>
      {childStates
        .filter((state) => state === only || inState(state).length > 0)
        .map((state) => (
          <option key={state} value={state}>
            {childStateWords[state]} ({inState(state).length})
          </option>
        ))}
    </select>
  );
  const hint = isWhole
    ? 'A line leads down from each to what waits for it.'
    : 'Not every link can be drawn here. Each issue names all of its own.';
  return (
    <Section title="Sub-issues" hint={hint} action={filter}>
      {issues.length === 0 ? (
        <p className="rows no-rows">No sub-issue is in that state now.</p>
      ) : (
        <ol className="epic-graph">
          {issues.map((issue, index) => (
            <li key={issue.id} id={`issue-${issue.id}`} tabIndex={-1}>
              {rows[index] && <Rail row={rows[index]} count={count} look={childLook(issue)} />}
              <IssueRow {...{ epic, issue, goTo }} />
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}
