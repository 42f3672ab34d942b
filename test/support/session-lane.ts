import { MockActivityEnvironment } from '@temporalio/testing';
import { DefaultLogger } from '@temporalio/worker';
import { pino } from 'pino';
import { afterAll, afterEach, inject } from 'vitest';
import { createDeliveryActivities } from '../../src/activities/delivery.js';
import type { Dependencies } from '../../src/activities/dependencies.js';
import { createSessionActivities } from '../../src/activities/session.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { linearSettings } from '../../src/demo/stand-in-settings.js';
import { Unavailable } from '../../src/platform/failures.js';
import type { SessionEvent } from '../../src/domain/session/event.js';
import type { Disturbed } from '../../src/turns/turn.js';
import { openForges } from '../../src/forge/forges.js';
import { readLinearWebhook } from '../../src/providers/linear/webhook.js';
import { createMetrics } from '../../src/platform/metrics.js';
import { packageFile } from '../../src/platform/package-file.js';
import { startLinearStandIn, type Webhook } from '../../src/stand-ins/linear/stand-in.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { migrate } from '../../src/platform/postgres/migrate.js';
import { findUnsettledSessions } from '../../src/store/session/sessions.js';
import { publicUrl } from './deployment.js';
import type { Settings } from './program.js';
import { createScratchDatabase } from './scratch-database.js';

const ignore = () => {};

export type SessionLane = Awaited<ReturnType<typeof sessionLane>>;

/**
 * The way between Linear and a topic, in this process: the real stand-in, client, activities and Postgres, with no
 * Temporal and no waits. A session sends only if it was woken or its timer is due, as its workflow would.
 * Await it at the top of a file.
 */
export async function sessionLane(settings: Settings = {}) {
  const [linear, databaseUrl] = await Promise.all([
    startLinearStandIn(),
    createScratchDatabase(inject('services').postgresUrl),
  ]);
  await migrate(databaseUrl, packageFile('migrations'));
  const db = openDatabase(databaseUrl, ignore);
  const config = loadConfig({ DOORSILL_PUBLIC_URL: publicUrl, ...linearSettings(linear), ...settings });
  const forges = await openForges(config, ignore);
  const behaviour = config.linear;
  const dependencies = { db, forges, behaviour, publicUrl, log: pino({ enabled: false }), metrics: createMetrics(db) };
  const activities = {
    ...createDeliveryActivities(dependencies as unknown as Dependencies),
    ...createSessionActivities(dependencies as unknown as Dependencies),
  };
  const asActivity = <Result>(work: () => Promise<Result>): Promise<Result> =>
    new MockActivityEnvironment({ startToCloseTimeoutMs: 60_000 }, { logger: new DefaultLogger('ERROR', ignore) }).run(
      work,
    );

  /** How long each session's workflow has yet to wait. Zero once it is woken. */
  const timers = new Map<string, number>();

  async function reset(): Promise<void> {
    timers.clear();
    linear.heal();
    linear.setBudget({});
    // The client learns of the budget from an answer.
    await forges.linear(60_000, (api) => api('{ viewer { id } }', {}));
  }
  afterEach(reset);
  afterAll(() => Promise.all([db.end(), linear.close()]));

  async function wake(disturbed: Disturbed): Promise<void> {
    for (const { id } of await findUnsettledSessions(db, disturbed)) timers.set(id, 0);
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

  async function deliverEvent(event: SessionEvent): Promise<void> {
    const delivery = { sessionId: event.sessionId, event: { inline: event } };
    if (event.prompt.role === 'stop') return wake(await activities.deliverStop(delivery));
    if (event.thread && !(await activities.screenTrigger(delivery)).isForApp) return;
    const thoughtSent =
      !event.thread && (await asActivity(() => activities.acknowledgeSession(event.sessionId)).catch(() => false));
    const placement = await activities.deliverPrompt(delivery, thoughtSent);
    await wake({ sessionIds: [event.sessionId], topicIds: placement ? [placement.topicId] : [] });
  }

  /** Does what the webhook's workflow would, and leaves the sessions woken. A repeat runs again, as a replay does. */
  async function receive(webhook: Webhook): Promise<void> {
    const read = readLinearWebhook(JSON.parse(linear.sign(webhook).body), Date.now(), behaviour);
    if ('session' in read) await deliverEvent(read.session);
    else if ('undelegation' in read) await wake(await activities.deliverUndelegation(read.undelegation));
    else if ('trigger' in read && read.trigger) await deliverEvent(read.trigger);
  }

  return {
    linear,
    db,
    reset,
    wake,
    send,
    receive,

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
