import { useQuery } from '@tanstack/react-query';
import type { Channel, Waiting } from '../../client/index.js';
import { api } from '../data/client.js';
import { waitLooks } from './wait-looks.js';

export interface AgentStatus {
  /** In a word or two. */
  label: string;
  presence: Channel['agent']['status'];
  waiting: Waiting | undefined;
}

/** A wait of a whole agent says more than whether that agent is online. */
export function useAgentStatus(): (agent: Channel['agent']) => AgentStatus {
  // Apart from the roster under `lists`, which every message would have read again on every page.
  const { data: roster } = useQuery({ queryKey: ['accounts', 'waits'], queryFn: () => api.listAgents() });
  return ({ handle, status }) => {
    const waiting = roster?.find((one) => one.handle === handle)?.waiting ?? undefined;
    if (!waiting) return { label: status, presence: status, waiting };
    return { label: waitLooks[waiting.kind][0].toLowerCase(), presence: 'waiting', waiting };
  };
}
