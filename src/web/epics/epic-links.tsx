import { ChevronRight, Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { epicPath, useEpics } from './queries.js';

/** Leads from a topic to each epic whose parent or sub-issue it is about. */
export function EpicLinks({ topicId }: { topicId: string }): ReactNode {
  return useEpics({ topicId }).data?.map((epic) => (
    <Link key={epic.id} href={epicPath(epic)} className="epic-link line">
      <Network />
      <span className="grow">
        <strong>
          {epic.topic.id === topicId
            ? epic.state === 'proposed'
              ? 'Proposed as an epic'
              : 'This is an epic'
            : `Part of the epic ${epic.identifier}`}
        </strong>{' '}
        <span className="subtitle muted">{epic.headline}</span>
      </span>
      <ChevronRight />
    </Link>
  ));
}
