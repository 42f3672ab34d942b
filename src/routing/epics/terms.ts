import type { Transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { dollars } from '../../platform/text.js';
import { budgetLevel } from '../../turns/budget.js';
import { readTopicSpending } from '../../turns/budgets.js';
import type { EpicTerms } from './epic.js';
import type { LockedGraph } from './graphs.js';

/** What limits an epic now: the settings, a stop, and its budget. */
export async function termsOf(
  tx: Transaction,
  { row, topic }: LockedGraph,
  settings: EpicSettings,
): Promise<EpicTerms> {
  const { spent, limit } = await readTopicSpending(tx, topic.id);
  const hold =
    budgetLevel(spent, limit) === 'spent'
      ? `It has used ${dollars(spent ?? 0)} of its budget of ${dollars(limit ?? 0)}. An admin can raise the budget of ${topic.name}.`
      : undefined;
  return { concurrency: settings.concurrency, stacks: row.stacks ?? settings.stacks, isStopped: topic.isStopped, hold };
}
