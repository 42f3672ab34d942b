import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Epic, EpicIssue } from '../../client/index.js';
import { canSkip } from '../../platform/shared/epic.js';
import { api } from '../data/client.js';
import { topicPath } from '../data/queries.js';
import { ActionButton } from '../parts/action-button.js';
import { Badge, Mark } from '../parts/badge.js';
import { pullLooks } from '../parts/forge-looks.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Sentence } from '../text/sentence.js';
import { childLook } from './looks.js';
import { isUnderWay } from './queries.js';
import { Related } from './related.js';
import { costWords } from '../usage/amounts.js';

interface Props {
  epic: Epic;
  issue: EpicIssue;
  goTo: (id: string) => void;
}

export function IssueRow({ epic, issue, goTo }: Props): ReactNode {
  const { id, identifier, state, isOutside, parentId, blockerIds, waitsFor, topic, stackedOn, costUsd } = issue;
  const related = {
    'Waits for': waitsFor,
    After: blockerIds.filter((one) => !waitsFor.includes(one)),
    'Part of': parentId && parentId !== epic.id && !isOutside ? [parentId] : [],
    'Made of': epic.issues.filter((one) => one.parentId === id && !one.isOutside).map((one) => one.id),
  };
  return (
    <div className="epic-issue">
      <header>
        <h3>
          <OutsideLink href={issue.url}>
            {identifier} <span className="subtitle">{issue.title}</span>
          </OutsideLink>
        </h3>
        {isOutside && <span className="tag">Outside this epic</span>}
        <Badge look={childLook(issue)} />
      </header>
      {!isOutside && waitsFor.length === 0 && state !== 'done' && (
        <p className="muted">
          <Sentence text={issue.reason} />
        </p>
      )}
      <div className="epic-facts">
        {Object.entries(related).map(
          ([label, ids]) => ids.length > 0 && <Related key={label} {...{ epic, label, ids, goTo }} />,
        )}
        {issue.pulls.map((pull) => (
          <OutsideLink key={pull.url} href={pull.url}>
            <Mark look={pullLooks[pull.state]} /> {pull.name}
          </OutsideLink>
        ))}
        {stackedOn && <span>Stacked on {stackedOn}</span>}
        {topic && (
          <Link href={topicPath(topic)} aria-label={`Topic of ${identifier}`}>
            <MessagesSquare /> Topic
          </Link>
        )}
        {costUsd !== null && <span>{costWords(costUsd, issue.hasUnknownCost)}</span>}
        {canSkip(state) && !isOutside && isUnderWay(epic) && (
          <ActionButton
            act={() => api.skipChild(epic.id, id)}
            done={`${epic.identifier} goes on without ${identifier}.`}
            confirm={{
              title: `Go on without ${identifier}?`,
              consequence: 'What it blocks may then start, and the epic can end without it. This cannot be undone.',
              verb: 'Go on without it',
            }}
          >
            Go on without it<span className="unseen">: {identifier}</span>
          </ActionButton>
        )}
      </div>
    </div>
  );
}
