import type { ReactNode } from 'react';
import { useHomeChannels } from '../data/queries.js';

/** A form's choice among the Managers. */
export function ManagerField({ label, name, except }: { label: string; name: string; except?: string }): ReactNode {
  const managers = useHomeChannels().filter(({ agent }) => agent.role === 'manager' && agent.handle !== except);
  return (
    <label>
      {label}
      <select name={name} required data-first>
        {managers.map(({ agent: { handle, status } }) => (
          <option key={handle} value={handle}>
            @{handle} ({status})
          </option>
        ))}
      </select>
      {managers.length === 0 && <small>There is none to choose. An admin can add one, under Operations, Agents.</small>}
    </label>
  );
}
