// Fields that several forms share.
import type { ComponentProps, ReactNode } from 'react';
import type { Channel } from '../../client/index.js';
import { useHomeChannels } from '../data/queries.js';

type AgentFieldProps = { label: string; among: Channel[] } & ComponentProps<'select'>;

/** A choice among the agents of some home channels. */
export function AgentField({ label, among, ...select }: AgentFieldProps): ReactNode {
  return (
    <label>
      {label}
      <select required {...select}>
        {among.map(({ agent: { handle, status } }) => (
          <option key={handle} value={handle}>
            @{handle} ({status})
          </option>
        ))}
      </select>
      {among.length === 0 && <small>There is none to choose. An admin can add one, under Operations, Agents.</small>}
    </label>
  );
}

export function ManagerField({ label, name, except }: { label: string; name: string; except?: string }): ReactNode {
  const managers = useHomeChannels().filter(({ agent }) => agent.role === 'manager' && agent.handle !== except);
  return <AgentField label={label} name={name} among={managers} data-first />;
}

export function HandleField({ example }: { example: string }): ReactNode {
  return (
    <label>
      Handle
      <input name="handle" required maxLength={64} placeholder={example} autoComplete="off" data-first />
    </label>
  );
}
