import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EpicSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import { useList } from '../data/use-list.js';
import { Badge } from '../parts/badge.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Rows } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { Ago } from '../parts/time.js';
import { Page } from '../shell/page.js';
import { epicLook } from './looks.js';
import { epicPath } from './queries.js';
import { costWords } from '../usage/amounts.js';

export default function EpicsPage(): ReactNode {
  const { query, showMore } = useList(['lists', 'epics'], 20, (limit) => api.list('/epics', { limit }));
  return (
    <Page title="Epics">
      <Loaded query={query}>
        {({ items: epics }) =>
          epics.length === 0 ? (
            <Empty icon={Network} title="There is no epic yet">
              An epic works through an issue's sub-issues, each when its blockers are done. Ask an agent to propose one,
              or delegate a parent with the label that <code>LINEAR_EPIC_LABEL</code> names.
            </Empty>
          ) : (
            <>
              <Rows of={epics}>{(epic) => <EpicRow epic={epic} />}</Rows>
              <ShowMore of="epics" showMore={showMore} />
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
