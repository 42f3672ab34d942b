import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Waiting } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { useMe } from '../shell/me.js';
import { AgentBudgetButton, TopicBudgetButton } from '../usage/budget-buttons.js';

export interface WaitProps {
  waiting: Waiting;
  agent: string;
  topicId?: string;
}

const adminsOnly: Partial<Record<Waiting['kind'], string>> = {
  paused: 'An admin can resume the agent.',
  budget: 'An admin can raise the budget.',
  turn_limit: 'An admin can lift the limit.',
};

/** What ends a wait, or who can end it. */
export function WaitAction({ waiting: { id, kind, scope, nextTryAt }, agent, topicId }: WaitProps): ReactNode {
  const { admin } = useMe();
  if (!admin && adminsOnly[kind]) return <small>{adminsOnly[kind]}</small>;
  if (kind === 'paused') {
    return (
      <ActionButton act={() => api.resumeAgent(agent)} done={`Resumed @${agent}.`}>
        <Play /> Resume
      </ActionButton>
    );
  }
  if (kind === 'budget') {
    return scope === 'topic' && topicId ? (
      <TopicBudgetButton topicId={topicId}>Raise budget</TopicBudgetButton>
    ) : (
      <AgentBudgetButton agent={agent}>Raise budget</AgentBudgetButton>
    );
  }
  if (kind === 'reminder') {
    return (
      <ActionButton className="button quiet" act={() => api.cancelReminder(id)} done="The reminder is cancelled.">
        Cancel
      </ActionButton>
    );
  }
  if (kind === 'blocked') {
    return (
      <ActionButton act={() => api.tryNow(id)} done={`@${agent} may begin now.`}>
        Start anyway
      </ActionButton>
    );
  }
  // With no timer its trial is already due, and only the agent can begin that.
  if (!nextTryAt) return null;
  return (
    <ActionButton act={() => api.tryNow(id)} done={`@${agent} may try again now.`}>
      Try now
    </ActionButton>
  );
}
