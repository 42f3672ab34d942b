import { useQuery } from '@tanstack/react-query';
import { BellOff, CheckCheck, CircleDot, Clock3, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Readiness, WatchedArtifact } from '../../client/index.js';
import { api } from '../data/client.js';
import { Badge, counted, type Look, Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { artifactLook, checkLook, checkLooks, readinessLooks, verdictLooks } from '../parts/forge-looks.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Section } from '../parts/section.js';
import { Sentence } from '../text/sentence.js';

/** What the topic is about, and how much of each thing's news the agent has yet to deal with. */
export function Context({ topicId }: { topicId: string }): ReactNode {
  const { data } = useQuery({ queryKey: ['topic', topicId, 'context'], queryFn: () => api.getContext(topicId) });
  if (!data) return null;
  const { issue, pullRequests, subscriptions } = data;
  // Each agent that hears of a thing has a subscription of its own, and the thing is shown once.
  const watched = [...new Map(subscriptions.map((one) => [one.name, one])).values()].filter(
    ({ name }) => !pullRequests.some((own) => own.name === name),
  );
  function behindOf(name: string): number | null {
    const counts = subscriptions.filter((one) => one.name === name).map(({ behind }) => behind);
    return counts.length > 0 ? Math.max(...counts) : null;
  }

  return (
    <>
      {issue && (
        <Section title={issue.provider === 'github' ? 'Asked on GitHub' : 'Issue'}>
          <div className="card artifact">
            <Heading
              name={issue.identifier ?? 'In Linear'}
              look={[issue.provider === 'github' ? 'On GitHub' : 'Linear issue', 'muted', CircleDot]}
              {...issue}
            />
            {issue.routingReason && <small>{issue.routingReason}</small>}
          </div>
        </Section>
      )}
      {pullRequests.length > 0 && (
        <Section title="Pull requests">
          {pullRequests.map(({ name, current, readiness }) => (
            <Artifact
              key={name}
              name={name}
              scope="artifact"
              kind="pull_request"
              current={current}
              readiness={readiness}
              behind={behindOf(name)}
            />
          ))}
        </Section>
      )}
      {watched.length > 0 && (
        <Section title="Subscriptions">
          {watched.map((one) => (
            <Artifact key={one.name} {...one} behind={behindOf(one.name)} />
          ))}
        </Section>
      )}
    </>
  );
}

interface HeadingProps {
  name: string;
  look: Look;
  title?: string | null;
  url?: string | null;
  /** Null if no agent hears of it in this topic. */
  behind: number | null;
}

function backlogLook(behind: number | null): Look {
  if (behind === null) return ['Not subscribed', 'muted', BellOff];
  return behind === 0 ? ['Caught up', 'muted', CheckCheck] : [`${behind} behind`, 'warn', Clock3];
}

function Heading({ name, look, title, url, behind }: HeadingProps): ReactNode {
  return (
    <>
      <p className="line">
        <Mark look={look} />
        <span className="grow muted">{name}</span>
        <Badge look={backlogLook(behind)} />
      </p>
      <OutsideLink href={url} className="artifact-title">
        {title}
      </OutsideLink>
    </>
  );
}

function Artifact(
  watched: Pick<WatchedArtifact, 'name' | 'scope' | 'kind' | 'current'> &
    Pick<HeadingProps, 'behind'> & { readiness?: Readiness | null },
): ReactNode {
  const { name, scope, behind, current, readiness } = watched;
  const title = scope === 'container' ? 'Each new one that is opened' : current.title;
  return (
    <div className="card artifact">
      <Heading name={name} look={artifactLook(watched)} title={title} url={current.url} behind={behind} />
      {readiness && (
        <p className="readiness">
          <Badge look={readinessLooks[readiness.state]} />{' '}
          <small>
            <Sentence text={readiness.reason} />
          </small>
        </p>
      )}
      {current.mergeConflict && <Badge look={['Merge conflict', 'bad', TriangleAlert]} />}
      {current.behindBase && <Badge look={['Behind its base', 'warn', TriangleAlert]} />}
      <Checks checks={current.checks?.checks ?? []} />
      {current.reviews?.map(({ author, state }) => (
        <p key={author} className="line">
          <Mark look={verdictLooks[state]} />
          <span className="grow">
            {author} {verdictLooks[state][0]}
          </span>
        </p>
      ))}
    </div>
  );
}

/** Of a long list, those that passed are folded away, so that they do not push the turn log out of sight. */
function Checks({ checks }: { checks: NonNullable<WatchedArtifact['current']['checks']>['checks'] }): ReactNode {
  const folded = checks.length > 4 ? checks.filter(({ state }) => state === 'success') : [];
  const passed = folded.filter((check) => checkLook(check) === checkLooks.success).length;
  const idle = folded.length > passed ? `, ${folded.length - passed} skipped or neutral` : '';
  const line = ({ id, name, url, ...result }: (typeof checks)[number]): ReactNode => (
    <p key={id} className="line">
      <Mark look={checkLook(result)} />
      <OutsideLink href={url} className="grow">
        {name}
      </OutsideLink>
    </p>
  );
  return (
    <>
      {checks.filter((check) => !folded.includes(check)).map(line)}
      {folded.length > 0 && (
        <Fold className="aside" summary={`${counted(passed, 'check')} passed${idle}`}>
          {folded.map(line)}
        </Fold>
      )}
    </>
  );
}
