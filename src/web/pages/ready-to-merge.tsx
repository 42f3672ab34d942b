import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { OpenPullRequest } from '../../client/index.js';
import { topicPath } from '../data/queries.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Rows, Section } from '../parts/section.js';
import { topicName } from '../parts/topic-name.js';
import { Sentence } from '../text/sentence.js';

export function ReadyToMerge({ pulls }: { pulls: OpenPullRequest[] }): ReactNode {
  return (
    <Section title="Ready to merge" hint="The agent is done, and GitHub would take each of these. A person merges it.">
      <Rows of={pulls.map((pull) => ({ ...pull, id: `${pull.topic.id}/${pull.name}` }))}>
        {({ name, title, url, agent, topic, readiness }) => (
          <>
            <div className="row-body">
              <Link href={topicPath(topic)} className="row-title">
                {name} <span className="subtitle">{title}</span>
              </Link>
              <small>
                @{agent} in {topicName(topic.name)} · <Sentence text={readiness.reason} />
              </small>
            </div>
            <OutsideLink href={url} className="button">
              Open on GitHub <ArrowUpRight />
            </OutsideLink>
          </>
        )}
      </Rows>
    </Section>
  );
}
