import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleDashed, CircleX, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { NoticeDestination } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { type Look, Mark } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { kindNames, NewDestination } from './new-destination.js';
import { SecretDialog } from './secret-dialog.js';
import { polled } from './tabs.js';

export function Notices(): ReactNode {
  const query = useQuery({
    queryKey: ['operations', 'notices'],
    queryFn: () => api.listNoticeDestinations(),
    ...polled,
  });
  const [isAdding, setAdding] = useState(false);
  const [secret, setSecret] = useState<string>();
  const action = (
    <button className="button" onClick={() => setAdding(true)}>
      <Plus /> Add destination
    </button>
  );
  return (
    <Section
      title="Notices"
      hint="Each destination hears of all that Needs you shows, with a link. A burst becomes one digest."
      action={action}
    >
      <Loaded query={query}>
        {(all) => (
          <Rows of={all} none="Add a Slack channel or a webhook, so that nobody has to keep looking here.">
            {(destination) => <DestinationRow {...destination} />}
          </Rows>
        )}
      </Loaded>
      {isAdding && <NewDestination onSecret={setSecret} onClose={() => setAdding(false)} />}
      {secret && !isAdding && (
        <SecretDialog
          title="Signing secret"
          advice="Give it to the receiver, which checks each request with a Standard Webhooks library."
          value={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
    </Section>
  );
}

function lookOf({ failure, lastSentAt }: NoticeDestination): Look {
  if (failure) return ['Failing', 'bad', CircleX];
  return lastSentAt ? ['Working', 'good', CircleCheck] : ['Untried', 'muted', CircleDashed];
}

async function sendTest(id: string): Promise<void> {
  const { failure } = await api.testNoticeDestination(id);
  if (failure) throw new Error(`The test did not arrive. ${failure}`);
}

function DestinationRow(destination: NoticeDestination): ReactNode {
  const { id, kind, name, createdAt, lastSentAt, failure } = destination;
  const consequence = 'It gets no more notices, and Doorsill forgets its URL.';
  return (
    <>
      <Mark look={lookOf(destination)} />
      <div className="row-body">
        <span className="row-title">{name}</span>
        <small>
          {kindNames[kind]} · added <Ago at={createdAt} /> ·{' '}
          {lastSentAt ? (
            <>
              last sent <Ago at={lastSentAt} />
            </>
          ) : (
            'nothing sent yet'
          )}
        </small>
        {failure && (
          <small className="bad">
            Began to fail <Ago at={failure.since} />. {failure.reason}
          </small>
        )}
      </div>
      <div className="row-actions">
        <ActionButton
          className="button quiet"
          act={() => api.removeNoticeDestination(id)}
          confirm={{ title: `Remove ${name}?`, consequence, verb: 'Remove' }}
          done={`Removed ${name}.`}
        >
          Remove
        </ActionButton>
        <ActionButton act={() => sendTest(id)} done={`The test reached ${name}.`}>
          Send a test
        </ActionButton>
      </div>
    </>
  );
}
