import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import pg from 'pg';
import { handOverFiles } from '../conversations/files/attachments.js';
import { topicLockSql } from '../conversations/topics.js';
import { limitEach } from '../platform/limit-each.js';
import { type Database, type Transaction, transactionAfter } from '../platform/postgres/database.js';
import { together } from '../platform/postgres/statement.js';
import { admitTurn } from './admit-turn.js';
import { announceTurn } from './announce-turn.js';
import type { RepositoryQuestion } from './ask-repository.js';
import { countAutomaticTurn } from './automatic-turns.js';
import { findTopicsWithWork, leaseItems, type PendingItem } from './inbox.js';
import { type LeaseFacts, readLeaseFacts, type TurnSetting, turnSetting } from './lease-facts.js';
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
  watch(turnId: string, setting: TurnSetting): Promise<void>;
  /** Told whether the turn has queued updates for origins. If it throws, nothing is leased. */
  beforeCommit(hasUpdates: boolean): void;
}

export interface LeaseRequest extends LeaseTerms {
  /** Told how long it is until there is work, when all of it is held. */
  onHeld(milliseconds: number): void;
  /** Puts the question to a person. The topic has no turn until they answer. */
  ask(question: RepositoryQuestion): Promise<void>;
}

/** A lease holds its connection while it waits for Temporal. If that hangs, most of the pool stays free for the rest. */
const leasing = pLimit(6);
/** A request takes a topic that this process is not leasing already. If there is none, it waits without a connection. */
const byTopic = limitEach(1);

export async function leaseTurn(db: Database, request: LeaseRequest): Promise<LeasedTurn | undefined> {
  for (;;) {
    const found = await findTopicsWithWork(db, request.agent.id, request.runnerId);
    const work = found.find(({ topicId, heldMs }) => heldMs === 0 && byTopic.count(topicId) === 0) ?? found[0];
    if (work?.heldMs) request.onHeld(work.heldMs);
    if (!work || work.heldMs > 0) return undefined;
    const lock = topicLockSql(pg.escapeLiteral(work.topicId));
    const lease = () => transactionAfter(db, lock, (tx) => leaseTopic(tx, work.topicId, request));
    const turn = await byTopic(work.topicId, () => leasing(lease));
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
  const facts = await readLeaseFacts(tx, topicId, request);
  const chosen = itemsForTurn(facts.offerable);
  if (chosen.length === 0) return undefined;
  const plan = await planWork(tx, facts, request);
  if (plan === 'elsewhere') return undefined;
  return 'work' in plan ? leaseChosen(tx, facts, { chosen, plan }, request) : plan;
}

interface Choice {
  chosen: PendingItem[];
  plan: WorkPlan;
}

/** Opens a turn on these offerable items of a locked topic, unless it has to wait. */
export async function leaseChosen(
  tx: Transaction,
  facts: LeaseFacts,
  choice: Choice,
  terms: LeaseTerms,
): Promise<LeasedTurn | undefined> {
  const turnId = randomUUID();
  const admission = await admitTurn(tx, { turnId, topicId: facts.topic.id }, facts, terms);
  if (admission === 'waits') terms.onWait();
  if (admission !== 'admitted') return undefined;

  // Temporal works while the rows are written. If it fails first, the writes must still end before the rollback.
  const watching = terms.watch(turnId, turnSetting(facts, terms.agent));
  watching.catch(() => undefined);
  const { turn, hasUpdates } = await writeLease(tx, turnId, facts, choice, terms);
  await watching;
  terms.beforeCommit(hasUpdates);
  return turn;
}

async function writeLease(
  tx: Transaction,
  turnId: string,
  facts: LeaseFacts,
  { chosen, plan }: Choice,
  terms: LeaseTerms,
): Promise<{ turn: LeasedTurn; hasUpdates: boolean }> {
  const itemIds = chosen.map(({ id }) => id);
  const { leased } = await together(tx, {
    opened: openTurn({ turnId, topicId: facts.topic.id }, terms, terms.leaseSeconds),
    leased: leaseItems(turnId, itemIds),
  });
  await countAutomaticTurn(tx, facts.topic, chosen, terms.automaticTurnCap);
  const turn: LeasedTurn = {
    ...turnSetting(facts, terms.agent),
    ...plan,
    id: turnId,
    items: leased.items,
    files: chosen.some(({ hasFiles }) => hasFiles) ? await handOverFiles(tx, itemIds) : [],
    attempt: 1 + Math.max(...chosen.map(({ earlierAttempts }) => earlierAttempts)),
    isResumed: chosen.some(({ wasOffered }) => wasOffered),
  };
  return { turn, hasUpdates: await announceTurn(tx, turn, terms.agent.id, leased.originIds) };
}
