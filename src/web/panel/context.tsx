import { useQuery } from '@tanstack/react-query';
import { CheckCheck, CircleDot, Clock3, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WatchedArtifact } from '../../client/index.js';
import { api } from '../data/client.js';
import { Badge, counted, type Look, Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { artifactLook, checkLooks, verdictLooks } from '../parts/forge-looks.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Section } from '../parts/section.js';

/** What the topic is about, and how much of each thing's news the agent has yet to deal with. */
export function Context({ topicId }: { topicId: string }): ReactNode {
  const { data } = useQuery({ queryKey: ['topic', topicId, 'context'], queryFn: () => api.getContext(topicId) });
  if (!data) return null;
  const { issue, subscriptions } = data;
  const isOwnPull = ({ linked, kind }: WatchedArtifact): boolean => linked && kind === 'pull_request';
  const groups = {
    'Pull requests': subscriptions.filter(isOwnPull),
    Subscriptions: subscriptions.filter((one) => !isOwnPull(one)),
  };
  return (
    <>
      {issue && (
        <Section title="Issue">
          <div className="card artifact">
            <Heading name={issue.identifier ?? 'In Linear'} look={['Linear issue', 'muted', CircleDot]} {...issue} />
            {issue.routingReason && <small>{issue.routingReason}</small>}
          </div>
        </Section>
      )}
      {Object.entries(groups)
        .filter(([, watched]) => watched.length > 0)
        .map(([title, watched]) => (
          <Section key={title} title={title}>
            {watched.map((one) => (
              <Artifact key={one.id} {...one} />
            ))}
          </Section>
        ))}
    </>
  );
}

interface HeadingProps {
  name: string;
  look: Look;
  title?: string | null;
  url?: string | null;
  behind: number;
}

function Heading({ name, look, title, url, behind }: HeadingProps): ReactNode {
  return (
    <>
      <p className="line">
        <Mark look={look} />
        <span className="grow muted">{name}</span>
        <Badge look={behind === 0 ? ['Caught up', 'muted', CheckCheck] : [`${behind} behind`, 'warn', Clock3]} />
      </p>
      <OutsideLink href={url} className="artifact-title">
        {title}
      </OutsideLink>
    </>
  );
}

function Artifact(watched: WatchedArtifact): ReactNode {
  const { name, scope, behind, current } = watched;
  const title = scope === 'container' ? 'Each new one that is opened' : current.title;
  return (
    <div className="card artifact">
      <Heading name={name} look={artifactLook(watched)} title={title} url={current.url} behind={behind} />
      {current.mergeConflict && <Badge look={['Merge conflict', 'bad', TriangleAlert]} />}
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
  const line = ({ id, name, state, url }: (typeof checks)[number]): ReactNode => (
    <p key={id} className="line">
      <Mark look={checkLooks[state]} />
      <OutsideLink href={url} className="grow">
        {name}
      </OutsideLink>
    </p>
  );
  return (
    <>
      {checks.filter((check) => !folded.includes(check)).map(line)}
      {folded.length > 0 && (
        <Fold className="aside" summary={`${counted(folded.length, 'check')} passed`}>
          {folded.map(line)}
        </Fold>
      )}
    </>
  );
}
