import { randomUUID } from 'node:crypto';
import type { Account } from '../accounts/account.js';
import { itemsForTurn, type LeasedTurn } from './turn.js';
import { managersBelowSupervisor } from '../accounts/agents.js';
import { countAutomaticTurn } from '../store/automatic-turns.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { findTopicWithWork, leaseItems, offerableItems } from './inbox.js';
import { findIssueOfTopic } from '../conversations/issues.js';
import { announceTurn } from './announce-turn.js';
import { lockTopic } from '../conversations/topics.js';
import { openTurn } from './turns.js';

export interface LeaseRequest {
  agent: Account;
  leaseSeconds: number;
  automaticTurnCap: number;
  /** Starts whatever will notice the lease expiring. If it throws, nothing is leased. */
  beforeCommit(turn: LeasedTurn, reportsToLinear: boolean): Promise<void>;
  /** Told how long it is until there is work, when all of it is held. */
  onHeld(milliseconds: number): void;
}

export async function leaseTurn(db: Database, request: LeaseRequest): Promise<LeasedTurn | undefined> {
  for (;;) {
    const work = await findTopicWithWork(db, request.agent.id);
    if (work?.heldMs) request.onHeld(work.heldMs);
    if (!work || work.heldMs > 0) return undefined;
    const turn = await transaction(db, (tx) => leaseTopic(tx, work.topicId, request));
    if (turn) return turn;
    // Another caller took that topic first.
  }
}

async function leaseTopic(tx: Transaction, topicId: string, request: LeaseRequest): Promise<LeasedTurn | undefined> {
  const topic = await lockTopic(tx, topicId);
  const chosen = itemsForTurn(await offerableItems(tx, request.agent.id, topicId));
  if (chosen.length === 0) return undefined;

  const turnId = randomUUID();
  await openTurn(tx, { turnId, topicId }, request.agent.id, request.leaseSeconds);
  await countAutomaticTurn(tx, topic, chosen, request.automaticTurnCap);
  const isRouting = topic.channelKind === 'routing' && topic.agentId === request.agent.id;
  const turn: LeasedTurn = {
    id: turnId,
    agent: request.agent.handle,
    topic: { id: topic.id, name: topic.name, channelId: topic.channelId },
    channel: topic.channel,
    issue: (await findIssueOfTopic(tx, topicId)) ?? null,
    managers: isRouting ? await managersBelowSupervisor(tx) : [],
    items: await leaseItems(
      tx,
      turnId,
      chosen.map(({ id }) => id),
    ),
    attempt: 1 + Math.max(...chosen.map(({ earlierAttempts }) => earlierAttempts)),
  };
  await request.beforeCommit(turn, await announceTurn(tx, turn, request.agent.id));
  return turn;
}
