import { MockActivityEnvironment } from '@temporalio/testing';
import { DefaultLogger } from '@temporalio/worker';
import { pino } from 'pino';
import { afterAll, afterEach, inject } from 'vitest';
import { createDeliveryActivities } from '../../src/activities/delivery.js';
import type { Dependencies } from '../../src/activities/dependencies.js';
import { createStatusActivities } from '../../src/activities/status.js';
import { linearSettings } from '../../src/demo/stand-in-settings.js';
import { Unavailable } from '../../src/platform/failures.js';
import { createMetrics } from '../../src/platform/metrics.js';
import { claim } from '../../src/platform/postgres/claim-checks.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { openAdapters } from '../../src/wiring/adapters.js';
import { readLinearWebhook } from '../../src/providers/linear/webhook.js';
import type { OriginEvent } from '../../src/providers/origin-event.js';
import { startLinearStandIn, type Webhook } from '../../src/stand-ins/linear/stand-in.js';
import type { OriginAdapter } from '../../src/status/origin-adapter.js';
import { run } from '../../src/platform/postgres/statement.js';
import { selectUnsettledOrigins } from '../../src/status/origins.js';
import type { WorkflowsToWake } from '../../src/turns/turn.js';
import { publicUrl } from './deployment.js';
import type { Settings } from './program.js';
import { copyTemplate } from './scratch-database.js';

const ignore = () => {};

export type SessionLane = Awaited<ReturnType<typeof sessionLane>>;

/**
 * The way between Linear and a topic, in this process: the real stand-in, client, activities and Postgres, with no
 * Temporal and no waits. A session sends only if it was woken or its timer is due, as its workflow would.
 * Await it at the top of a file.
 */
export async function sessionLane(settings: Settings = {}, moreOrigins: OriginAdapter[] = []) {
  const [linear, databaseUrl] = await Promise.all([
    startLinearStandIn(),
    copyTemplate(inject('services').postgresUrl, inject('template')),
  ]);
  const db = openDatabase(databaseUrl, ignore);
  const config = loadConfig({ DOORSILL_PUBLIC_URL: publicUrl, ...linearSettings(linear), ...settings });
  const { forges, origins } = await openAdapters(config, ignore);
  const behaviour = config.linear;
  const dependencies = {
    db,
    forges,
    origins: [...origins, ...moreOrigins],
    epics: config.epics,
    publicUrl,
    log: pino({ enabled: false }),
    metrics: createMetrics(),
  };
  const activities = {
    ...createDeliveryActivities(dependencies as unknown as Dependencies),
    ...createStatusActivities(dependencies as unknown as Dependencies),
  };
  const asActivity = <Result>(work: () => Promise<Result>): Promise<Result> =>
    new MockActivityEnvironment({ startToCloseTimeoutMs: 60_000 }, { logger: new DefaultLogger('ERROR', ignore) }).run(
      work,
    );

  /** How long each session's workflow has yet to wait. Zero once it is woken. */
  const timers = new Map<string, number>();

  const anyIssue = linear.createIssue();

  async function reset(): Promise<void> {
    timers.clear();
    linear.heal();
    linear.setBudget({});
    // The client learns of the budget from an answer.
    await forges.tracker.readRoutingFacts(anyIssue.id);
  }
  afterEach(reset);
  afterAll(() => Promise.all([db.end(), linear.close()]));

  async function wake(toWake: WorkflowsToWake): Promise<void> {
    for (const { id } of await run(db, selectUnsettledOrigins(toWake))) timers.set(id, 0);
  }

  /** Lets each woken session send until it has to wait. One that Linear fails stays woken. */
  async function send(): Promise<void> {
    for (const id of timers.keys()) {
      try {
        while (timers.get(id) === 0) {
          const { nextInMs } = await asActivity(() => activities.sendNextUpdate(id));
          if (nextInMs === null) timers.delete(id);
          else timers.set(id, nextInMs);
        }
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
      }
    }
  }

  async function deliverEvent(event: OriginEvent): Promise<void> {
    const delivery = { sessionId: event.sessionId, event: { inline: event } };
    if (event.prompt.role === 'stop') return wake(await activities.deliverStop(delivery));
    if (event.thread && !(await activities.screenTrigger(delivery)).isForApp) return;
    const isAcknowledged =
      !event.thread && (await asActivity(() => activities.acknowledgeSession(event.sessionId)).catch(() => false));
    const placement = await activities.deliverPrompt(delivery, isAcknowledged);
    await wake({ originIds: [event.sessionId], topicIds: placement ? [placement.topicId] : [] });
  }

  /** Does what the webhook's workflow would, and leaves the sessions woken. A repeat runs again, as a replay does. */
  async function receive(webhook: Webhook): Promise<void> {
    const read = readLinearWebhook(JSON.parse(linear.sign(webhook).body), Date.now(), behaviour);
    if ('session' in read) await deliverEvent(read.session);
    if ('undelegation' in read && read.undelegation)
      await wake(await activities.deliverUndelegation(read.undelegation));
    if ('trigger' in read && read.trigger) await deliverEvent(read.trigger);
    const opened = 'delegation' in read && read.delegation && (await activities.openSession(read.delegation));
    if (opened) await deliverEvent(await claim(db, opened.event));
  }

  return {
    linear,
    db,
    reset,
    wake,
    send,
    receive,
    deliverEvent,

    deliver: async (...webhooks: Webhook[]): Promise<void> => {
      for (const webhook of webhooks) await receive(webhook).then(send);
    },

    /** Moves this test's sessions `ms` ahead in time, by making all that they have sent older. */
    pass: async (ms: number): Promise<void> => {
      await db.query(
        `UPDATE linear_session_updates SET sent_at = sent_at - $1 * interval '1 ms' WHERE session_id = ANY ($2)`,
        [ms, [...timers.keys()]],
      );
      for (const [id, left] of timers) timers.set(id, Math.max(left - ms, 0));
      await send();
    },
  };
}
