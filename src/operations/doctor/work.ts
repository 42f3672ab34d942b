import { listRoster } from '../../accounts/agents.js';
import { listLiveRunners } from '../../accounts/runners.js';
import type { Queryable } from '../../platform/postgres/database.js';
import type { Config } from '../../platform/settings/config.js';
import { lacksOfRunners } from '../../routing/rule.js';
import { listRules } from '../../routing/rules.js';
import { listRefusedOrigins } from '../../status/refused-updates.js';
import { recentSweeps } from '../../subscriptions/sweeps.js';
import { blindBudgetWarning } from '../../turns/budget.js';
import { findUntakenWork } from '../../turns/inbox.js';
import { listAgentsInFull } from '../../turns/read-usage.js';
import { listAlerts } from '../alerts.js';
import { examine, failure, type Finding, ok, span, warning } from './finding.js';
import { examineWrites } from './writes.js';

/** A runner that is there takes work within a second. */
const patienceSeconds = 30;
const checkPostgres = 'Check Postgres.';

export async function* examineWork(
  db: Queryable,
  { reconcileMinutes, writesPerHour }: Config,
): AsyncGenerator<Finding> {
  yield examine('Agents', checkPostgres, async () => {
    const { length } = await listRoster(db);
    if (length === 0) return failure('There is none to take a delegation.', 'Run `doorsill agent add NAME`.');
    const absent = (await findUntakenWork(db)).filter(({ seconds, isBusy }) => seconds > patienceSeconds && !isBusy);
    if (absent.length === 0) return ok(`${length} registered, and no work is waiting for a runner.`);
    return failure(
      absent.map(({ agent, seconds }) => `Work has waited ${span(seconds)} for @${agent}.`).join(' '),
      "Start `doorsill run` with that agent's token.",
    );
  });

  yield examine('Runners', checkPostgres, async () => {
    const runners = await listLiveRunners(db);
    const lacks = lacksOfRunners(await listRules(db), runners);
    if (lacks.length === 0) return ok(`${runners.length} alive, and no rule names what they lack.`);
    return warning(lacks.join('\n'), "Add that to a runner's doorsill.yaml, or change the rule.");
  });

  yield examine('Parked work', checkPostgres, async () => {
    const parked = (await listRoster(db)).filter(({ inbox }) => inbox.parked > 0);
    if (parked.length === 0) return ok('None.');
    return warning(
      parked.map(({ handle, inbox }) => `@${handle} has ${inbox.parked}.`).join(' '),
      'See why with `doorsill parked list`, then release or discard it.',
    );
  });

  yield examine('Waiting agents', checkPostgres, async () => {
    const held = (await listAgentsInFull(db)).flatMap(({ handle, waiting }) =>
      waiting ? `@${handle}: ${waiting.reason}` : [],
    );
    return held.length === 0 ? ok('None.') : warning(held.join('\n'), 'See until when with `doorsill wait list`.');
  });

  yield examine('Budgets', checkPostgres, async () => {
    const blind = (await listAgentsInFull(db)).flatMap((agent) => blindBudgetWarning(agent.handle, agent) ?? []);
    if (blind.length === 0) return ok('No budget is set on an agent that reports no cost.');
    return warning(blind.join(' '), "Limit its spending at its model's provider instead.");
  });

  yield examineWrites(db, writesPerHour);

  yield examine('Status updates', checkPostgres, async () => {
    const { items: refused } = await listRefusedOrigins(db, { limit: 5 });
    if (!refused[0]) return ok('None was refused.');
    return warning(
      `Some were refused, for ${refused.map(({ name }) => name).join(', ')}. ${refused[0].refusal}`,
      'Mend that, then run `doorsill deliveries retry --failed`.',
    );
  });

  yield examine('Last sweep', checkPostgres, async () => {
    const sweep = (await recentSweeps(db, 10)).find(({ endedAt }) => endedAt);
    const lookAtIt = 'Run `doorsill reconcile`, and read the log of the worker.';
    if (!sweep?.endedAt) return warning('None has ended yet.', lookAtIt);
    const seconds = (Date.now() - Date.parse(sweep.endedAt)) / 1000;
    const ended = `It ended ${span(seconds)} ago.`;
    if (seconds > 3 * reconcileMinutes * 60) return failure(ended, lookAtIt);
    const troubles = [
      ...(sweep.failures ? [`${sweep.failures} could not be read.`] : []),
      ...Object.values(sweep.cutShort),
    ];
    return troubles.length > 0 ? warning([ended, ...troubles].join(' '), lookAtIt) : ok(ended);
  });

  for (const { id, message, remedy } of await listAlerts(db))
    yield { check: 'Alert', ...warning(message, `${remedy} Then run \`doorsill alerts dismiss ${id}\`.`) };
}
