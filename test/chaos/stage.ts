import type { TurnSummary } from '../../src/client/index.js';
import type { Issue } from '../../src/stand-ins/linear/stand-in.js';
import type { AnyWebhook } from '../support/forge-subjects.js';
import { Agent, Mind, type Order } from './agent.js';
import type { Cluster } from './cluster.js';
import type { Courier } from './courier.js';
import { type Evidence, markersIn, type Said } from './evidence.js';
import { startRunner } from './runner.js';

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** The supervisor with its runner, and the means by which people say things and have them recorded. */
export async function setStage(cluster: Cluster, courier: Courier) {
  const { deployment, traffic, errands } = cluster;
  const { admin, linear } = deployment;
  const mind = new Mind();
  const lead = new Agent(cluster, 'lead').setToken((await admin.addAgent({ handle: 'lead' })).token);
  const agents = [lead];
  await startRunner(cluster, lead, mind);
  const rival = await deployment.addAgent('rival');

  const said: Said[] = [];
  const unsent = new Map<string, Said>();
  const sessionIds: string[] = [];
  const turns = new Map<string, TurnSummary & { topicId: string }>();

  function say(kind: Said['kind'], fields: Partial<Said> = {}, order?: Order) {
    const marker = `[e${said.length}]`;
    // In Doorsill, a person's mention does call an agent in.
    const text = kind === 'message' ? marker : `${marker} @rival owns this now, so hand it to rival.`;
    const one: Said & { text: string } = { kind, marker, text, at: Date.now(), ...fields };
    said.push(one);
    unsent.set(marker, one);
    if (order) mind.orders.set(marker, order);
    return one;
  }

  /** Resolves with whether all were answered 200. The first webhook that holds a marker is the one that brings it. */
  async function send(webhooks: AnyWebhook[], fate = 1): Promise<boolean> {
    const sending = webhooks.map(async (webhook, place) => {
      const brought = markersIn(JSON.stringify(webhook.body)).flatMap((marker) => unsent.get(marker) ?? []);
      for (const { marker } of brought) unsent.delete(marker);
      const isAccepted = await courier.send(webhook, fate === 1 ? 1 : (fate + place * 0.37) % 1);
      for (const one of brought) one.isAccepted ??= isAccepted;
      return isAccepted;
    });
    return (await Promise.all(sending)).every(Boolean);
  }

  function delegate(issue: Issue) {
    const webhook = linear.delegate(issue);
    sessionIds.push(webhook.sessionId);
    return webhook;
  }

  /** The API lists only a topic's latest turns, so they are read as soon as there is a reason. */
  const readTurns = (topicId: string) =>
    errands.run(`the turns of topic ${topicId}`, async () => {
      for (const turn of await errands.persist('a list of turns', () => admin.listTurns(topicId)))
        if ((turns.get(turn.id)?.state ?? 'open') === 'open') turns.set(turn.id, { ...turn, topicId });
    });
  traffic.events.on('doubt', readTurns);

  /** A 500 says only that the server's log has the cause, and CI keeps no logs. */
  function withCause(error: string): string {
    const failures = deployment.programs.flatMap(({ log }) => log).filter(({ msg }) => msg === 'Request failed');
    const causes = failures.filter(({ path }) => error.includes(String(path))).map(({ err }) => (err as Error).message);
    return [error, ...new Set(causes)].join(' Logged: ');
  }

  async function evidence(): Promise<Partial<Evidence>> {
    const lists = agents.filter(({ isRemoved }) => !isRemoved).map(({ client }) => client.listSubscriptions());
    return {
      subscriptions: (await Promise.all(lists)).flat(),
      parked: (await admin.listParked()).map(({ excerpt }) => excerpt),
      rivalsTopics: (await rival.listTopics()).map(({ name }) => name),
      said,
      exchanges: traffic.exchanges,
      errors: traffic.errors.map(withCause),
      turns: [...turns.values()],
      confirmedWrites: mind.confirmedWrites,
      awaited: errands.open,
      sessions: sessionIds.map((id) => {
        const { status, externalUrls } = linear.session(id);
        return { id, status, links: externalUrls.map(({ label }) => label), timeline: linear.timeline(id) };
      }),
    };
  }

  return {
    ...cluster,
    admin,
    linear,
    github: deployment.github,
    courier,
    mind,
    lead,
    agents,
    sessionIds,
    say,
    send,
    delegate,
    readTurns,
    evidence,
    stopSession: (sessionId: string): AnyWebhook[] => [linear.prompt(sessionId, '', { signal: 'stop' })],
    /** Resolves with the first offer that holds it. */
    heard: ({ kind, marker }: Said) => errands.until(`${kind} ${marker} to be heard`, () => traffic.heard.get(marker)),
  };
}
