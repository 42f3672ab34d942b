import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Account } from '../accounts/account.js';
import { managersBelowSupervisor } from '../accounts/agents.js';
import { handOverFiles } from '../conversations/files/attachments.js';
import { findIssueOfTopic } from '../conversations/issues.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { admitTurn } from './admit-turn.js';
import { announceTurn } from './announce-turn.js';
import type { RepositoryQuestion } from './ask-repository.js';
import { countAutomaticTurn } from './automatic-turns.js';
import { findTopicWithWork, leaseItems, offerableItems, type PendingItem } from './inbox.js';
import { planWork, type Taker } from './plan-work.js';
import { itemsForTurn, type LeasedTurn } from './turn.js';
import { openTurn } from './turns.js';
import type { WorkPlan } from './work.js';

export interface LeaseTerms extends Taker {
  leaseSeconds: number;
  automaticTurnCap: number;
  turnsPerHour: number;
  /** Told that a limit has begun a wait in place of a turn. The wait may not be committed yet. */
  onWait(): void;
  /** Starts whatever will notice the lease expiring. If it throws, nothing is leased. */
  beforeCommit(turn: LeasedTurn, reportsToOrigins: boolean): Promise<void>;
}

export interface LeaseRequest extends LeaseTerms {
  /** Told how long it is until there is work, when all of it is held. */
  onHeld(milliseconds: number): void;
  /** Puts the question to a person. The topic has no turn until they answer. */
  ask(question: RepositoryQuestion): Promise<void>;
}

/** A lease holds its connection while it waits for Temporal. If that hangs, most of the pool stays free for the rest. */
const leasing = pLimit(6);

export async function leaseTurn(db: Database, request: LeaseRequest): Promise<LeasedTurn | undefined> {
  for (;;) {
    const work = await findTopicWithWork(db, request.agent.id, request.runnerId);
    if (work?.heldMs) request.onHeld(work.heldMs);
    if (!work || work.heldMs > 0) return undefined;
    const turn = await leasing(() => transaction(db, (tx) => leaseTopic(tx, work.topicId, request)));
    if (turn && 'served' in turn) await request.ask(turn);
    else if (turn) return turn;
    // Another caller took that topic first, or it has to wait.
  }
}

async function leaseTopic(
  tx: Transaction,
  topicId: string,
  request: LeaseRequest,
): Promise<LeasedTurn | RepositoryQuestion | undefined> {
  const topic = await lockTopic(tx, topicId);
  const chosen = itemsForTurn(await offerableItems(tx, request.agent.id, topicId));
  if (chosen.length === 0) return undefined;
  const plan = await planWork(tx, topic, request);
  if (plan === 'elsewhere') return undefined;
  return 'work' in plan ? leaseChosen(tx, topic, { chosen, plan }, request) : plan;
}

/** Opens a turn on these offerable items of a locked topic, unless it has to wait. */
export async function leaseChosen(
  tx: Transaction,
  topic: ServedTopic,
  { chosen, plan }: { chosen: PendingItem[]; plan: WorkPlan },
  request: LeaseTerms,
): Promise<LeasedTurn | undefined> {
  const turnId = randomUUID();
  const admission = await admitTurn(tx, { turnId, topicId: topic.id }, topic, request);
  if (admission === 'waits') request.onWait();
  if (admission !== 'admitted') return undefined;
  await openTurn(tx, { turnId, topicId: topic.id }, request, request.leaseSeconds);
  await countAutomaticTurn(tx, topic, chosen, request.automaticTurnCap);
  const itemIds = chosen.map(({ id }) => id);
  const turn: LeasedTurn = {
    ...(await turnSetting(tx, topic, request.agent)),
    ...plan,
    id: turnId,
    items: await leaseItems(tx, turnId, itemIds),
    files: chosen.some(({ hasFiles }) => hasFiles) ? await handOverFiles(tx, itemIds) : [],
    attempt: 1 + Math.max(...chosen.map(({ earlierAttempts }) => earlierAttempts)),
    isResumed: chosen.some(({ wasOffered }) => wasOffered),
  };
  await request.beforeCommit(turn, await announceTurn(tx, turn, request.agent.id));
  return turn;
}

/** What every turn of this agent in this topic says about where it is. */
export async function turnSetting(
  tx: Transaction,
  topic: ServedTopic,
  agent: Account,
): Promise<Pick<LeasedTurn, 'agent' | 'topic' | 'channel' | 'issue' | 'managers'>> {
  const isRouting = topic.channelKind === 'routing' && topic.agentId === agent.id;
  return {
    agent: agent.handle,
    topic: { id: topic.id, name: topic.name, channelId: topic.channelId },
    channel: topic.channel,
    issue: (await findIssueOfTopic(tx, topic.id)) ?? null,
    managers: isRouting ? await managersBelowSupervisor(tx) : [],
  };
}
