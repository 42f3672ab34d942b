import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../data/client.js';
import { agentsQuery } from '../data/queries.js';
import { HandleField, ManagerField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { AgentRow, type ShowToken } from './agent-row.js';
import { type Secret, SecretDialog } from './secret-dialog.js';

const advice = (
  <>
    Give it to <code>doorsill run</code> as <code>DOORSILL_AGENT_TOKEN</code>.
  </>
);

export function Agents(): ReactNode {
  const agents = useQuery(agentsQuery);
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
