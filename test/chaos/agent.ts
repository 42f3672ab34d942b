import { setTimeout } from 'node:timers/promises';
import { DoorsillClient, type InboxItem, type Notification, type Turn } from '../../src/client/index.js';
import type { Cluster } from './cluster.js';
import { isNote, markersIn, textOf } from './evidence.js';

export const untilStopped = 'Work until you are stopped.';
export const wantsAnswer = 'Please answer.';
export const answerPattern = /In answer to .*/;

export class Agent {
  token = '';
  /** Set as its removal begins. */
  isLeaving = false;
  isRemoved = false;

  constructor(
    private readonly cluster: Cluster,
    readonly handle: string,
  ) {}

  get client(): DoorsillClient {
    return new DoorsillClient(this.cluster.deployment.url, this.token);
  }

  setToken(token: string): this {
    this.cluster.deployment.agentTokens.push(token);
    this.cluster.traffic.handles.set(token, this.handle);
    return Object.assign(this, { token });
  }
}

/** `turn.items` grows as messages join it. `signal` aborts if the turn is taken away. */
export interface Working {
  agent: Agent;
  turn: Turn;
  signal: AbortSignal;
}

/** What a prompt asks for. Whichever agent hears it tries until it succeeds, or its turn is taken away. */
export interface Order {
  obey: (working: Working) => Promise<unknown>;
  isDone?: boolean;
  /** How many are at it. Whoever takes over a topic begins too, if the answer to the first agent is slow. */
  obeying?: number;
}

/** How every agent behaves. It replies with the markers that it heard, comments where it is asked to, and obeys orders. */
export class Mind {
  /** By marker. */
  readonly orders = new Map<string, Order>();
  readonly confirmedWrites: string[] = [];

  async take(working: Working): Promise<{ reply: string; heard: string[] }> {
    const { turn, signal } = working;
    // Long enough for faults to find turns open.
    await setTimeout(300, undefined, { signal });
    const items: InboxItem[] = [];
    for (const item of turn.items) {
      await this.#act(working, item);
      items.push(item);
    }
    const list = (these: InboxItem[]) => markersIn(these.map(textOf).join(' ')).join(' ');
    const messages = items.filter(({ type }) => type === 'message');
    const [notes, own] = [messages.filter(isNote), messages.filter((item) => !isNote(item))];
    return {
      reply: `Heard ${list(own)}${notes.length > 0 ? `\n\nTook over ${list(notes)}` : ''}`,
      heard: items.map(({ id }) => id),
    };
  }

  async #act(working: Working, item: InboxItem): Promise<void> {
    const [text = '', { signal }] = [textOf(item), working];
    if (text.includes(untilStopped) && !isNote(item)) {
      // A trial turn that showed no sign of work would rightly hold all of its agent's for ten minutes.
      await keepTrying(signal, () => working.agent.client.reportUsage(working.turn.id, { outputTokens: 1 }));
      await setTimeout(86_400_000, undefined, { signal });
    }
    if (item.type === 'forge' && text.includes(wantsAnswer))
      await keepTrying(signal, () => this.#answer(working, item.notification));
    for (const order of markersIn(text).map((marker) => this.orders.get(marker))) {
      if (!order || order.isDone) continue;
      order.obeying = (order.obeying ?? 0) + 1;
      await keepTrying(signal, () => order.obey(working)).finally(() => (order.obeying! -= 1));
      order.isDone = true;
    }
  }

  /** A write is made once for each agent, so one that takes over the topic may rightly make its own. */
  async #answer({ agent, turn }: Working, { repo, number, comment }: Notification): Promise<void> {
    const [marker = ''] = markersIn(comment?.body);
    const body = `In answer to ${marker}, as ${agent.handle}`;
    await agent.client.useTool('create_comment', { repo, number, body, requestId: marker.slice(1, -1) }, turn.topic.id);
    this.confirmedWrites.push(body);
  }
}

async function keepTrying(signal: AbortSignal, call: () => Promise<unknown>): Promise<void> {
  signal.throwIfAborted();
  const attempt = () =>
    call().then(
      () => true,
      () => false,
    );
  while (!(await attempt())) await setTimeout(1000, undefined, { signal });
}
