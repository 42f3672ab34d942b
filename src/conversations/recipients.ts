// Decides who receives a message.
import { type Account, speaksForPerson } from '../accounts/account.js';
import { mentionedHandles } from '../platform/shared/mentions.js';

export interface Addressed {
  author: Account;
  text: string;
  /** When it was written at its source. Now, if left out. */
  sourceAt?: string | Date;
  /** The agents whose inboxes get it, in place of the topic's agent and those that it mentions. */
  onlyTo?: string[];
}

export interface Reception {
  agentIds: string[];
  /** Those of them that do not serve the topic, and may see it from now on. */
  guestIds: string[];
  /** `dropped`: a person wrote it before the topic's latest stop. */
  itemState: 'pending' | 'dropped';
  causedBy: 'person' | 'machine';
  liftsStop: boolean;
}

/** The handles that a message calls in. System accounts carry outside text, which must never choose who hears it. */
export function calledHandles({ author, text, onlyTo }: Addressed): string[] {
  return author.kind === 'system' || onlyTo ? [] : mentionedHandles(text);
}

/** `calledIds` are the agents that `calledHandles` names. */
export function decideReception(
  { author, sourceAt, onlyTo }: Addressed,
  topic: { agentId: string; isStopped: boolean; stoppedAtMs: number | null },
  calledIds: string[],
): Reception {
  const agentIds = [...new Set(onlyTo ?? [topic.agentId, ...calledIds])].filter((id) => id !== author.id);
  const isPersons = speaksForPerson(author);
  const predatesStop = isPersons && sourceAt !== undefined && isBeforeStop(sourceAt, topic);
  return {
    agentIds,
    guestIds: agentIds.filter((id) => id !== topic.agentId),
    itemState: predatesStop ? 'dropped' : 'pending',
    causedBy: isPersons ? 'person' : 'machine',
    liftsStop: topic.isStopped && isPersons && !predatesStop,
  };
}

export function isBeforeStop(writtenAt: string | Date, { stoppedAtMs }: { stoppedAtMs: number | null }): boolean {
  return stoppedAtMs !== null && new Date(writtenAt).getTime() <= stoppedAtMs;
}
