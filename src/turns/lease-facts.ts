import type { Account } from '../accounts/account.js';
import { selectManagersBelowSupervisor } from '../accounts/agents.js';
import { selectIssueOfTopic } from '../conversations/issues.js';
import { selectTopic, type ServedTopic } from '../conversations/topics.js';
import type { Transaction } from '../platform/postgres/database.js';
import { together } from '../platform/postgres/statement.js';
import type { Issue } from '../providers/origin-event.js';
import { type Admission, selectAdmission } from './admit-turn.js';
import { type PendingItem, selectOfferableItems } from './inbox.js';
import { selectWorkRow, type Taker, type WorkRow } from './plan-work.js';
import type { LeasedTurn } from './turn.js';

/** All that decides an agent's next turn in a topic. */
export interface LeaseFacts {
  topic: ServedTopic;
  issue: Issue | undefined;
  offerable: PendingItem[];
  workRow: WorkRow;
  admission: Admission;
  managers: string[];
}

/** Lock the topic first. */
export function readLeaseFacts(tx: Transaction, topicId: string, taker: Taker): Promise<LeaseFacts> {
  return together(tx, {
    topic: selectTopic(topicId),
    issue: selectIssueOfTopic(topicId),
    offerable: selectOfferableItems(taker.agent.id, topicId),
    workRow: selectWorkRow(topicId, taker),
    admission: selectAdmission(topicId, taker.agent.id),
    managers: selectManagersBelowSupervisor,
  });
}

export type TurnSetting = Pick<LeasedTurn, 'agent' | 'topic' | 'channel' | 'issue' | 'managers'>;

/** What every turn of this agent in this topic says about where it is. */
export function turnSetting({ topic, issue, managers }: LeaseFacts, agent: Account): TurnSetting {
  const isRouting = topic.channelKind === 'routing' && topic.agentId === agent.id;
  return {
    agent: agent.handle,
    topic: { id: topic.id, name: topic.name, channelId: topic.channelId },
    channel: topic.channel,
    issue: issue ?? null,
    managers: isRouting ? managers : [],
  };
}
