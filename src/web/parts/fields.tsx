// Fields that several forms share.
import type { ComponentProps, ReactNode } from 'react';
import type { Channel } from '../../client/index.js';
import { useHomeChannels } from '../data/queries.js';
import { useAgentStatus } from '../waits/agent-status.js';

type AgentFieldProps = { label: string; among: Channel[]; none?: string } & ComponentProps<'select'>;

/** A choice among the agents of some home channels. */
export function AgentField({ label, among, none, ...select }: AgentFieldProps): ReactNode {
  const statusOf = useAgentStatus();
  return (
    <label>
      {label}
      <select required={!none} {...select}>
        {none && <option value="">{none}</option>}
        {among.map(({ agent }) => (
          <option key={agent.handle} value={agent.handle}>
            @{agent.handle} ({statusOf(agent).label})
          </option>
        ))}
      </select>
      {among.length === 0 && <small>There is none to choose. An admin can add one, under Operations, Agents.</small>}
    </label>
  );
}

export function ManagerField({
  except,
  ...field
}: {
  label: string;
  name: string;
  except?: string;
  none?: string;
}): ReactNode {
  const managers = useHomeChannels().filter(({ agent }) => agent.role === 'manager' && agent.handle !== except);
  return <AgentField {...field} among={managers} data-first />;
}

export function HandleField({ example }: { example: string }): ReactNode {
  return (
    <label>
      Handle
      <input name="handle" required maxLength={64} placeholder={example} autoComplete="off" data-first />
    </label>
  );
}
