import type { Account } from '../accounts/account.js';
import type { Alert } from '../platform/alert.js';
import { OverBudget } from '../platform/failures.js';
import type { Metrics } from '../platform/metrics.js';
import { type Database, namedTransaction, type Queryable } from '../platform/postgres/database.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { throttle } from '../platform/throttle.js';
import { type Provider, providers } from '../providers/provider.js';
import type { WriteRequest } from '../providers/writer.js';
import { findOverspent, type Overspent, writeLimits, type WritesPerHour } from './budget.js';
import { isCounted, listCountedWrites } from './counted-writes.js';
import { recordWrite } from './writes.js';

interface Budgeting {
  db: Database;
  writesPerHour: WritesPerHour;
  metrics: Metrics;
}

export interface AskedWrite {
  agent: Account;
  provider: Provider;
  requestId: string;
  topicId: string | undefined;
}

const isAlertDue = throttle(60_000);

/** Takes no lock and spends nothing. Called first, it keeps a refused write from costing the provider a request. */
export async function refuseIfOverBudget(budgeting: Budgeting, asked: AskedWrite): Promise<void> {
  const overspent = await judge(budgeting.db, budgeting.writesPerHour, asked);
  if (overspent) await refuse(budgeting, asked, overspent);
}

/** Records the write if the budget has room for it, and returns its ID. One at a time, across all processes. */
export async function admitWrite(budgeting: Budgeting, asked: AskedWrite, request: WriteRequest): Promise<string> {
  const { agent, provider, requestId, topicId } = asked;
  const outcome = await namedTransaction(
    budgeting.db,
    `writes/${provider}`,
    async (tx) =>
      (await judge(tx, budgeting.writesPerHour, asked)) ?? recordWrite(tx, agent.id, requestId, topicId, request),
  );
  return typeof outcome === 'string' ? outcome : refuse(budgeting, asked, outcome);
}

async function judge(db: Queryable, perHour: WritesPerHour, asked: AskedWrite): Promise<Overspent | undefined> {
  const { agent, provider, requestId } = asked;
  const overspent = findOverspent(agent.id, await listCountedWrites(db, provider), writeLimits(provider, perHour));
  return overspent && !(await isCounted(db, agent.id, requestId)) ? overspent : undefined;
}

async function refuse({ db, metrics }: Budgeting, asked: AskedWrite, overspent: Overspent): Promise<never> {
  const { agent, provider } = asked;
  const { own, per, writes, waitMs } = overspent;
  metrics.writesOverBudget.inc({ provider, agent: agent.handle });
  // Answering a long review can fill a minute, and needs nobody's attention.
  if (per === 'hour' && isAlertDue(`${provider} ${agent.id}`)) await raiseAlert(db, shareIsSpent(asked, overspent));
  const seconds = Math.ceil(waitMs / 1000);
  const when =
    seconds <= 60
      ? `Make the same call again in ${seconds} seconds.`
      : `Make the same call again in ${Math.ceil(seconds / 60)} minutes: use remind, and end your turn.`;
  throw new OverBudget(
    `Nothing was written. All agents together may write to ${providers[provider].name} ${writes} times in one ${per}, ` +
      `and your ${own} in the last ${per} are your share of that. ${when}`,
    waitMs,
  );
}

function shareIsSpent({ agent, provider }: AskedWrite, { own, writes }: Overspent): Alert {
  return {
    id: `${provider}-writes-${agent.handle}`.slice(0, 64),
    message: `@${agent.handle} wrote to ${providers[provider].name} ${own} times in an hour, which is its share of ${writes}, so a write was refused.`,
    remedy: `Look for a loop, and stop its topic if there is one. If the work is real and the provider allows more, raise ${provider.toUpperCase()}_WRITES_PER_HOUR.`,
  };
}
