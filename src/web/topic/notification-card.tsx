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
import { artifactLook, checkLooks, verdictLooks } from '../parts/forge-looks.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Clock } from '../parts/time.js';
import { Markdown } from '../text/markdown.js';

export function NotificationCard({ notification, agent, state, createdAt }: TopicNotification): ReactNode {
  const { provider, repo, number, url, title, comment, checks } = notification;
  const [headline, tone, Icon] = lookOf(notification);
  const failed = checks?.checks.filter((check) => check.state === 'failure') ?? [];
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
          <Mark look={progressOf(state, agent)} />
        </header>
        {notification.change === 'opened' && <p>{title}</p>}
        {comment?.path && <code className="place">{[comment.path, comment.line].filter(Boolean).join(':')}</code>}
        {comment?.body && <Markdown text={comment.body} />}
        {comment?.withheld && (
          <p className="muted">Its text is withheld, since its author may not write to this repository.</p>
        )}
        {failed.map((check) => (
          <p key={check.id} className="line">
            <Mark look={checkLooks.failure} />
            <OutsideLink href={check.url}>{check.name}</OutsideLink>
          </p>
        ))}
      </div>
    </article>
  );
}

function lookOf({ change, kind, state, stateName, gone, comment, checks, update }: Notification): Look {
  const who = comment?.author ?? 'Somebody';
  switch (change) {
    case 'opened':
      return [`${who} opened`, 'good', CirclePlus];
    case 'comment':
      return [`${who} commented`, 'muted', MessageSquare];
    case 'review': {
      const [verdict, tone, icon] = verdictLooks[state as keyof typeof verdictLooks];
      return [`${who} ${verdict}`, tone, icon];
    }
    case 'checks':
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
