import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RosterEntry } from '../../client/index.js';
import { api } from '../data/client.js';
import { useHomeChannels } from '../data/queries.js';
import { ActionButton } from '../parts/action-button.js';
import { agentPlace } from '../parts/agent-place.js';
import { Avatar } from '../parts/avatar.js';
import { HandleField, ManagerField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { type Secret, SecretDialog } from './secret-dialog.js';

type ShowToken = (holder: { handle: string; token: string }) => void;

const advice = (
  <>
    Give it to <code>doorsill run</code> as <code>DOORSILL_AGENT_TOKEN</code>.
  </>
);

export function Agents(): ReactNode {
  const agents = useQuery({ queryKey: ['lists', 'agents'], queryFn: () => api.listAgents() });
  const [isAdding, setAdding] = useState(false);
  const [secret, setSecret] = useState<Secret>();
  const showToken: ShowToken = ({ handle, token }) => setSecret({ title: `Token of @${handle}`, advice, value: token });

  async function add(field: Fields): Promise<void> {
    const role = field('role') === 'peer' ? 'peer' : 'manager';
    showToken(await api.addAgent({ handle: field('handle'), role, parent: field('parent') || undefined }));
  }

  const action = (
    <button className="button" onClick={() => setAdding(true)}>
      <Plus /> Add agent
    </button>
  );
  return (
    <Section
      title="Agents"
      hint="Managers own issues, and peers work for a Manager. Each has one token."
      action={action}
    >
      <Loaded query={agents}>
        {(roster) => (
          <Rows of={roster} none="Add the first agent. It will be the supervisor.">
            {(agent) => <AgentRow agent={agent} showToken={showToken} />}
          </Rows>
        )}
      </Loaded>
      {isAdding && (
        <FormDialog title="Add an agent" verb="Add agent" submit={add} onClose={() => setAdding(false)}>
          <HandleField example="storefront" />
          {agents.data?.length !== 0 && (
            <>
              <label>
                Role
                <select name="role">
                  <option value="manager">Manager</option>
                  <option value="peer">Peer</option>
                </select>
              </label>
              <ManagerField label="Reports to" name="parent" />
            </>
          )}
        </FormDialog>
      )}
      {secret && !isAdding && <SecretDialog {...secret} onClose={() => setSecret(undefined)} />}
    </Section>
  );
}

function AgentRow({ agent, showToken }: { agent: RosterEntry; showToken: ShowToken }): ReactNode {
  const { handle, parent, limits, inbox, homeChannelId } = agent;
  const status = useHomeChannels().find(({ id }) => id === homeChannelId)?.agent.status;
  const facts = [
    agentPlace(agent),
    status,
    inbox.pending > 0 && `${inbox.pending} queued`,
    inbox.parked > 0 && `${inbox.parked} parked`,
    limits && `limited to ${limits.join(', ') || 'nothing'}`,
  ];
  const rotating = {
    title: `Replace the token of @${handle}?`,
    consequence: 'The old one stops working at once.',
    verb: 'Replace',
  };
  const removing = {
    title: `Remove @${handle}?`,
    consequence: `Its topics and work pass to @${parent}.`,
    verb: 'Remove',
  };
  return (
    <>
      <Avatar name={handle} isAgent status={status} />
      <div className="row-body">
        <Link href={`/channels/${homeChannelId}`} className="row-title">
          {handle}
        </Link>
        <small>{facts.filter(Boolean).join(' · ')}</small>
      </div>
      <div className="row-actions">
        {parent && (
          <ActionButton
            className="button quiet"
            act={() => api.removeAgent(handle)}
            confirm={removing}
            done={`Removed @${handle}.`}
          >
            Remove
          </ActionButton>
        )}
        <ActionButton act={() => api.rotateToken(handle).then(showToken)} confirm={rotating}>
          New token
        </ActionButton>
      </div>
    </>
  );
}
