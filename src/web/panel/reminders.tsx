import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../data/client.js';
import { Mark } from '../parts/badge.js';
import { Section } from '../parts/section.js';
import { Sentence } from '../text/sentence.js';
import { WaitAction } from '../waits/wait-action.js';
import { waitEnd, waitLooks } from '../waits/wait-looks.js';

export function Reminders({ topicId }: { topicId: string }): ReactNode {
  const { data: reminders = [] } = useQuery({
    queryKey: ['topic', topicId, 'waits'],
    queryFn: () => api.listWaits({ topicId, kind: 'reminder' }),
  });
  if (reminders.length === 0) return null;
  return (
    <Section title="Reminders">
      {reminders.map((reminder) => (
        <div key={reminder.id} className="card artifact">
          <p className="line">
            <Mark look={waitLooks.reminder} />
            <span className="grow muted">
              @{reminder.agent} · {waitEnd(reminder)}
            </span>
            <WaitAction waiting={reminder} agent={reminder.agent} />
          </p>
          <p className="wait-reason">
            <Sentence text={reminder.reason} />
          </p>
        </div>
      ))}
    </Section>
  );
}
