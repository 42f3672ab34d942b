import { existsSync } from 'node:fs';
import type { Conversation, Workspace } from './driver.js';
import { closeSite } from './site.js';

export interface OpenConversation {
  conversation: Conversation;
  workspace: Workspace;
}

interface Limits {
  idle: number;
  keepWarmSeconds: number;
  /** How much longer an agent is kept for the sake of its background work. */
  backgroundSeconds: number;
  onWorkLost(topicId: string): void;
  /** For what people must know, when no reply will carry it. It never rejects. */
  onDisarmed(topicId: string, notes: string[]): Promise<unknown>;
}

/** Keeps each topic's agent warm between its turns, and never lets a topic have two. */
export class Conversations {
  /** Longest idle first. */
  readonly #idle = new Map<string, OpenConversation & { reaper: NodeJS.Timeout }>();
  /** The end of each topic's queue. A stopped turn's agent may still be dying when the next turn arrives. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(private readonly limits: Limits) {}

  /** Runs `work` unless the topic has an agent or a turn. A turn that comes meanwhile waits for it. */
  async whileIdle(topicId: string, work: () => Promise<void>): Promise<void> {
    if (!this.#idle.has(topicId) && !this.#queues.has(topicId)) await this.#inOrder(topicId, work);
  }

  isAwake(topicId: string): boolean {
    return this.#idle.get(topicId)?.conversation.isAwake === true;
  }

  /** `ready` returns the warm agent, or ends it and opens another. If anything fails, no agent is left. */
  use<Opened extends OpenConversation, Result>(
    topicId: string,
    ready: (warm: OpenConversation | undefined) => Promise<Opened>,
    work: (opened: Opened) => Promise<Result>,
  ): Promise<Result> {
    return this.#inOrder(topicId, async () => {
      let current = await this.#takeWarm(topicId);
      try {
        const opened = await ready(current);
        current = opened;
        const result = await work(opened);
        this.#keepWarm(topicId, opened);
        return result;
      } catch (error) {
        if (current) await this.#end(topicId, current);
        throw error;
      }
    });
  }

  /** Ends the topic's agent, unless it is in a turn. */
  reap(topicId: string): void {
    const warm = this.#takeIdle(topicId);
    if (warm?.conversation.hasBackgroundWork) this.limits.onWorkLost(topicId);
    void this.#inOrder(topicId, async () => warm && this.#end(topicId, warm));
  }

  /** Call it when no turn is in hand. */
  async closeAll(): Promise<void> {
    for (const topicId of this.#idle.keys()) this.reap(topicId);
    await Promise.all(this.#queues.values());
  }

  async #takeWarm(topicId: string): Promise<OpenConversation | undefined> {
    const warm = this.#takeIdle(topicId);
    if (warm?.conversation.alive && existsSync(warm.workspace.directory)) return warm;
    if (warm) await this.#end(topicId, warm);
    return undefined;
  }

  /** An agent can have written up to its last moment. */
  async #end(topicId: string, { conversation, workspace }: OpenConversation): Promise<void> {
    await conversation.close();
    const notes = await closeSite(workspace.site);
    if (notes.length > 0) await this.limits.onDisarmed(topicId, notes);
  }

  #keepWarm(topicId: string, opened: OpenConversation): void {
    const { idle, keepWarmSeconds, backgroundSeconds } = this.limits;
    const after = (seconds: number, then: () => void): NodeJS.Timeout => setTimeout(then, seconds * 1000);
    const warm = {
      ...opened,
      reaper: after(keepWarmSeconds, () => {
        if (opened.conversation.hasBackgroundWork) warm.reaper = after(backgroundSeconds, () => this.reap(topicId));
        else this.reap(topicId);
      }),
    };
    this.#idle.set(topicId, warm);
    if (this.#idle.size <= idle) return;
    const [oldest = topicId] = this.#idle.keys();
    this.reap([...this.#idle].find(([, { conversation }]) => !conversation.hasBackgroundWork)?.[0] ?? oldest);
  }

  #takeIdle(topicId: string): OpenConversation | undefined {
    const warm = this.#idle.get(topicId);
    this.#idle.delete(topicId);
    clearTimeout(warm?.reaper);
    return warm;
  }

  #inOrder<Result>(topicId: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#queues.get(topicId) ?? Promise.resolve()).then(work);
    const done: Promise<unknown> = Promise.allSettled([result]).then(
      () => this.#queues.get(topicId) === done && this.#queues.delete(topicId),
    );
    this.#queues.set(topicId, done);
    return result;
  }
}
