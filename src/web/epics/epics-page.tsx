import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EpicSummary } from '../../client/index.js';
import { Badge } from '../parts/badge.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Rows } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { Page } from '../shell/page.js';
import { epicLook } from './looks.js';
import { epicPath, useEpics } from './queries.js';
import { costWords } from '../usage/amounts.js';

/** The most that the server lists. */
const limit = 500;

export default function EpicsPage(): ReactNode {
  return (
    <Page title="Epics">
      <Loaded query={useEpics({ limit })}>
        {(epics) =>
          epics.length === 0 ? (
            <Empty icon={Network} title="There is no epic yet">
              An epic works through an issue's sub-issues, each when its blockers are done. Ask an agent to propose one,
              or delegate a parent with the label that <code>LINEAR_EPIC_LABEL</code> names.
            </Empty>
          ) : (
            <>
              <Rows of={epics}>{(epic) => <EpicRow epic={epic} />}</Rows>
              {epics.length === limit && (
                <small>Only the first {limit} are listed. An older one's topic leads to it.</small>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function EpicRow({ epic }: { epic: EpicSummary }): ReactNode {
  return (
    <Link href={epicPath(epic)} className="row-link">
      <span className="row-title grow">
        {epic.identifier} <span className="subtitle">{epic.title}</span>
        <small className="row-note">{epic.headline ?? epic.hold}</small>
      </span>
      <span className="row-facts">
        <Badge look={epicLook(epic)} />
        {epic.costUsd !== null && <small>{costWords(epic.costUsd, epic.hasUnknownCost)}</small>}
        <Ago at={epic.endedAt ?? epic.startedAt} />
      </span>
    </Link>
  );
}
