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
import { toast } from '../parts/toasts.js';
import { topicName } from '../parts/topic-name.js';
import { useMe } from '../shell/me.js';
import { Sentence } from '../text/sentence.js';

const discarding = {
  title: 'Discard this item?',
  consequence: 'The agent will never be offered it again.',
  verb: 'Discard',
};

const holds = { stopped: 'its topic is stopped', cap: 'its topic is at its cap' };

/** Says what follows, since a wait can keep the item from its agent. */
async function retry({ id, agent, topic, held }: ParkedItem): Promise<void> {
  await api.releaseParked(id, { resume: held !== null });
  const now = await api.getTopic(topic.id).catch(() => undefined);
  if (now?.held === 'stopped') toast('Released. Its topic is stopped, so it is kept until a person writes there.');
  else if (now?.waiting && now.agent === agent) toast(`Released, and kept until a wait is over. ${now.waiting.reason}`);
  else toast(now ? `Offered to @${agent} again.` : 'Released.');
}

export function Parked({ items }: { items: ParkedItem[] }): ReactNode {
  return (
    <Section title="Parked work" hint="The agent failed on each of these every time. Mend the cause, then retry.">
      <Rows of={items} none="Nothing is parked.">
        {(item) => <ParkedRow {...item} />}
      </Rows>
    </Section>
  );
}

function ParkedRow(item: ParkedItem): ReactNode {
  const { id, agent, topic, excerpt, attempts, error, parkedAt, held } = item;
  const { admin } = useMe();
  return (
    <>
      <div className="row-body">
        <Link href={topicPath(topic)} className="row-title">
          {topicName(topic.name)}{' '}
          <span className="subtitle">
            <Sentence text={excerpt} />
          </span>
        </Link>
        <small>
          @{agent} · {counted(attempts, 'attempt')} · <Ago at={parkedAt} />
          {held && ` · ${holds[held]}`}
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
        <ActionButton act={() => retry(item)}>
          <RotateCw /> {held ? 'Resume and retry' : 'Retry'}
        </ActionButton>
      </div>
      {error && (
        <p className="cause">
          <Sentence text={error} />
        </p>
      )}
    </>
  );
}
