import {
  Check,
  CheckCheck,
  CircleCheck,
  CirclePlus,
  CircleSlash,
  CircleX,
  Clock3,
  GitCommitHorizontal,
  LoaderCircle,
  MessageSquare,
  Pencil,
  RefreshCw,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Notification, TopicNotification } from '../../client/index.js';
import { type Look, Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { artifactLook, checkLook, verdictLooks, wasCancelled } from '../parts/forge-looks.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Clock } from '../parts/time.js';
import { Code } from '../text/code.js';
import { Markdown } from '../text/markdown.js';
import type { Card } from './cards.js';

export function NotificationCard({ notification, hearers, createdAt }: Card): ReactNode {
  const { provider, repo, number, url, title, comment, update } = notification;
  const checks = notification.checks ?? update?.dequeued?.checks;
  const [headline, tone, Icon] = lookOf(notification);
  const failed = checks?.checks.filter((check) => check.state === 'failure' || wasCancelled(check)) ?? [];
  return (
    <article className="notification">
      <Icon className={tone} />
      <div className="card">
        <header>
          <span className="grow">
            <strong>{headline}</strong>{' '}
            <OutsideLink
              href={comment?.url ?? url}
            >{`${repo}${provider === 'github' ? '#' : '-'}${number}`}</OutsideLink>
          </span>
          <Clock at={createdAt} />
          {hearers.map(({ agent, state }) => (
            <Mark key={agent} look={progressOf(state, agent)} />
          ))}
        </header>
        {notification.change === 'opened' && <p>{title}</p>}
        {comment?.path && <Place {...comment} />}
        {comment?.body && <Markdown text={comment.body} />}
        {comment?.withheld && (
          <p className="muted">Its text is withheld, since its author may not write to this repository.</p>
        )}
        {failed.map((check) => (
          <p key={check.id} className="line">
            <Mark look={checkLook(check)} />
            <OutsideLink href={check.url}>{check.name}</OutsideLink>
          </p>
        ))}
      </div>
    </article>
  );
}

/** Where in the code a comment points, with the diff there a click away. */
function Place({ path, line, startLine, side, outdated, diffHunk }: NonNullable<Notification['comment']>): ReactNode {
  const lines = [startLine, line].filter(Boolean).join('–');
  const notes = [side === 'old' && 'before the change', outdated && 'outdated'].filter(Boolean).join(', ');
  const place = (
    <span className="place">
      <code>{lines ? `${path}:${lines}` : path}</code>
      {notes && ` (${notes})`}
    </span>
  );
  if (!diffHunk) return place;
  return (
    <Fold className="aside" summary={place}>
      <Code text={diffHunk} language="diff" />
    </Fold>
  );
}

function lookOf({ change, kind, state, stateName, gone, comment, checks, update }: Notification): Look {
  const who = comment?.author ?? 'Somebody';
  switch (change) {
    case 'opened':
      return [`${who} opened`, 'good', CirclePlus];
    case 'comment':
      return [`${who} ${comment?.replyTo ? 'replied' : 'commented'}`, 'muted', MessageSquare];
    case 'review': {
      const [verdict, tone, icon] = verdictLooks[state as keyof typeof verdictLooks];
      return [`${who} ${verdict}`, tone, icon];
    }
    case 'checks':
      if (checks?.state === 'pending') return ['Checks were cancelled', 'warn', CircleSlash];
      return checks?.state === 'success' ? ['Checks passed', 'good', CircleCheck] : ['Checks failed', 'bad', CircleX];
    case 'state': {
      const current = { state: state as 'open' | 'closed' | 'merged', stateName, gone };
      const [label, tone, icon] = artifactLook({ scope: 'artifact', kind, current });
      return [stateName && !gone ? `Moved to ${stateName}` : label === 'Open' ? 'Reopened' : label, tone, icon];
    }
    case 'update':
      if (!update) return ['Caught up on missed changes', 'muted', RefreshCw];
      if (update.unreadable) return ['Can no longer be read', 'bad', TriangleAlert];
      if (update.mergeConflict) return ['Merge conflict', 'bad', TriangleAlert];
      if (update.dequeued) return ['Thrown out of the merge queue', 'bad', TriangleAlert];
      if (update.behindBase) return ['Behind its base', 'warn', TriangleAlert];
      if (update.headSha) return [`Pushed ${update.headSha.slice(0, 7)}`, 'muted', GitCommitHorizontal];
      if (update.draft !== undefined) return [update.draft ? 'Made a draft' : 'Ready for review', 'muted', Pencil];
      return [`Changed the ${Object.keys(update).join(' and ').replace('body', 'description')}`, 'muted', Pencil];
  }
}

function progressOf(state: TopicNotification['state'], agent: string): Look {
  const looks: Record<typeof state, Look> = {
    pending: [`Waiting for @${agent}`, 'muted', Clock3],
    leased: [`@${agent} is on it`, 'busy', LoaderCircle],
    done: [`@${agent} has dealt with it`, 'muted', CheckCheck],
    parked: [`Parked after @${agent} failed`, 'bad', TriangleAlert],
    handed_off: ['Handed off', 'muted', Check],
    dropped: ['Discarded', 'muted', CircleSlash],
  };
  return looks[state];
}
