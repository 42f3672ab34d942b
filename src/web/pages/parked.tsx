import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ParkedItem } from '../../client/index.js';
import { api } from '../data/client.js';
import { topicPath } from '../data/queries.js';
import { ActionButton } from '../parts/action-button.js';
import { counted } from '../parts/badge.js';
import { Rows, Section } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { useMe } from '../shell/me.js';

const discarding = {
  title: 'Discard this item?',
  consequence: 'The agent will never be offered it again.',
  verb: 'Discard',
};

/** An excerpt of Linear's prompt is cut anywhere, so its title is all that can be read from it. */
const gist = (excerpt: string): string => /^<issue [^>]*>\s*<title>(.*?)<\/title>/.exec(excerpt)?.[1] ?? excerpt;

export function Parked({ items }: { items: ParkedItem[] }): ReactNode {
  const { admin } = useMe();
  return (
    <Section title="Parked work" hint="The agent failed on each of these every time. Mend the cause, then retry.">
      <Rows of={items} none="Nothing is parked.">
        {({ id, agent, topic, excerpt, attempts, error, parkedAt }) => (
          <>
            <div className="row-body">
              <Link href={topicPath(topic)} className="row-title">
                {topic.name} <span className="subtitle">{gist(excerpt)}</span>
              </Link>
              <small>
                @{agent} · {counted(attempts, 'attempt')} · <Ago at={parkedAt} />
              </small>
            </div>
            <div className="row-actions">
              {admin && (
                <ActionButton
                  className="button quiet"
                  act={() => api.discardParked(id)}
                  confirm={discarding}
                  done="Discarded."
                >
                  Discard
                </ActionButton>
              )}
              <ActionButton act={() => api.releaseParked(id)} done={`Offered to @${agent} again.`}>
                <RotateCw /> Retry
              </ActionButton>
            </div>
            {error && <p className="cause">{error}</p>}
          </>
        )}
      </Rows>
    </Section>
  );
}
