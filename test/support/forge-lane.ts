import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, afterEach, inject } from 'vitest';
import { addAgent } from '../../src/accounts/add-agent.js';
import type { Dependencies } from '../../src/activities/dependencies.js';
import { createForgeEventActivities } from '../../src/activities/forge-events.js';
import { subscriptionRequest } from '../../src/api/subscription-request.js';
import { githubSettings, linearSettings } from '../../src/demo/stand-in-settings.js';
import { createMetrics } from '../../src/platform/metrics.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { openAdapters } from '../../src/wiring/adapters.js';
import { readGitHubWebhook } from './read-webhook.js';
import { type LinearWebhook, readLinearWebhook } from '../../src/providers/linear/webhook.js';
import type { ForgeReader } from '../../src/providers/reader.js';
import { startGitHubStandIn } from '../../src/stand-ins/github/stand-in.js';
import { startLinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import type { Notification } from '../../src/subscriptions/notification.js';
import { subscribe } from '../../src/subscriptions/subscribe.js';
import { getSubscription, removeSubscription } from '../../src/subscriptions/subscriptions.js';
import { sweepBatch } from '../../src/subscriptions/sweep-batch.js';
import { beginSweep, endSweep } from '../../src/subscriptions/sweeps.js';
import { type AnyWebhook, gist, githubSubjects, requestFor, type Subject } from './forge-subjects.js';
import { copyTemplate } from './scratch-database.js';
import type { ReadRequest } from '../../src/providers/forge-event.js';

const ignore = () => {};
const changeIn = (webhook: LinearWebhook) => ('change' in webhook ? webhook.change : undefined);

/**
 * The way from a provider to an inbox, in this process: real stand-ins, clients, activities and Postgres, with no
 * Temporal and no waits. Await it at the top of a file. Each test begins with no subscription and no fault.
 */
export async function forgeLane() {
  const [github, linear, databaseUrl] = await Promise.all([
    startGitHubStandIn(),
    startLinearStandIn(),
    copyTemplate(inject('services').postgresUrl, inject('template')),
  ]);
  const db = openDatabase(databaseUrl, ignore);
  const settings = { DOORSILL_PUBLIC_URL: 'https://doorsill.example.com', ...githubSettings(github) };
  const { forges } = await openAdapters(loadConfig({ ...settings, ...linearSettings(linear) }), ignore);
  const { readers } = forges;
  const log = pino({ enabled: false });
  const metrics = createMetrics();
  const activities = createForgeEventActivities({ db, forges, log, metrics } as Dependencies);

  async function reset(): Promise<void> {
    for (const standIn of [github, linear]) standIn.heal();
    github.clock.release();
    await db.query('DELETE FROM agent_forge_subscriptions; DELETE FROM forge_artifact_cursors');
  }
  afterEach(reset);
  afterAll(() => Promise.all([db.end(), github.close(), linear.close()]));

  /** Subscribes a new agent. */
  async function watch(subject: Subject) {
    const agent = await addAgent(db, { handle: `agent-${randomUUID().slice(0, 8)}`, role: 'manager' });
    const subscribeTo = async (to: Subject) =>
      (await subscribe(db, forges, { ...agent, kind: 'agent' }, subscriptionRequest.parse(requestFor(to))))
        .subscription;
    const first = await subscribeTo(subject);
    let told = 0;
    /** What has come into its inbox since the last call. */
    async function news(): Promise<Notification[]> {
      const { rows } = await db.query(
        `SELECT content FROM inbox_items JOIN forge_notifications ON forge_notifications.id = notification_id
         WHERE agent_id = $1 ORDER BY position OFFSET $2`,
        [agent.id, told],
      );
      told += rows.length;
      return rows.map(({ content }) => content);
    }
    return {
      first,
      news,
      subscribeTo,
      heard: async () => (await news()).map(gist),
      now: () => getSubscription(db, agent.id, first.id),
      unsubscribe: () => removeSubscription(db, agent.id, first.id),
    };
  }

  /** The first step of a webhook's delivery. Returns the reads that it has to make. */
  async function apply(webhook: AnyWebhook): Promise<ReadRequest[]> {
    const event =
      'event' in webhook
        ? readGitHubWebhook(webhook.event, github.sign(webhook).body)
        : changeIn(readLinearWebhook(JSON.parse(linear.sign(webhook).body), Date.now()));
    return !event || 'drop' in event ? [] : (await activities.applyEvent({ inline: event }, webhook.deliveryId)).reads;
  }

  /** Does for each what its delivery's workflow would. */
  async function deliver(...webhooks: (AnyWebhook | AnyWebhook[])[]): Promise<void> {
    for (const webhook of webhooks.flat())
      for (let read of (await apply(webhook)) as (ReadRequest | undefined)[])
        for (let attempt = 1; read && attempt <= 4; attempt++) read = (await activities.readAfterEvent(read)).next;
  }

  async function sweep() {
    const sweepId = await beginSweep(db, randomUUID(), ['github', 'linear'], 30);
    const sweeping = { db, readers, log, sweepId, signal: new AbortController().signal, onCommit: ignore };
    while ((await sweepBatch(sweeping)).more);
    return endSweep(db, sweepId);
  }

  /** Runs `meanwhile` once, between the end of GitHub's next read of that sort and its commit. */
  function duringNextRead(
    method: 'readArtifact' | 'readChecks' | 'readContainer',
    meanwhile: () => Promise<unknown>,
    shownInstead = {},
  ): void {
    const reader = readers.github!;
    const read = reader[method] as (...given: unknown[]) => Promise<object>;
    readers.github = {
      ...reader,
      async [method](...given: unknown[]) {
        readers.github = reader;
        const reading = await read(...given);
        await meanwhile();
        return { ...reading, ...shownInstead };
      },
    } as ForgeReader;
  }

  /** The paths that GitHub is asked for during `work`. */
  async function requestsOf(work: () => Promise<unknown>): Promise<string[]> {
    const before = github.requests.length;
    await work();
    return github.requests.slice(before).map(({ path }) => path);
  }

  return {
    github,
    linear,
    db,
    forges,
    ...githubSubjects(github),
    watch,
    apply,
    read: (request: ReadRequest) => activities.readAfterEvent(request),
    deliver,
    sweep,
    reset,
    duringNextRead,
    requestsOf,
  };
}
