import { existsSync } from 'node:fs';
import type { Conversation, Workspace } from './driver.js';

export interface OpenConversation {
  conversation: Conversation;
  workspace: Workspace;
}

/** Keeps each topic's agent warm between its turns, and never lets a topic have two. */
export class Conversations {
  /** Longest idle first. */
  readonly #idle = new Map<string, OpenConversation & { reaper: NodeJS.Timeout }>();
  /** The end of each topic's queue. A stopped turn's agent may still be dying when the next turn arrives. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(private readonly limits: { idle: number; keepWarmSeconds: number }) {}

  has(topicId: string): boolean {
    return this.#idle.has(topicId) || this.#queues.has(topicId);
  }

  /** If `work` fails, the agent has ended by the time this rejects. */
  use<Result>(
    topicId: string,
    open: () => Promise<OpenConversation>,
    work: (opened: OpenConversation) => Promise<Result>,
  ): Promise<Result> {
    return this.#inOrder(topicId, async () => {
      const opened = (await this.#takeWarm(topicId)) ?? (await open());
      try {
        const result = await work(opened);
        this.#keepWarm(topicId, opened);
        return result;
      } catch (error) {
        await opened.conversation.close();
        throw error;
      }
    });
  }

  /** Call it when no turn is in hand. */
  async closeAll(): Promise<void> {
    for (const topicId of this.#idle.keys()) this.#reap(topicId);
    await Promise.all(this.#queues.values());
  }

  async #takeWarm(topicId: string): Promise<OpenConversation | undefined> {
    const warm = this.#takeIdle(topicId);
    if (warm?.conversation.alive && existsSync(warm.workspace.directory)) return warm;
    await warm?.conversation.close();
    return undefined;
  }

  #keepWarm(topicId: string, opened: OpenConversation): void {
    const reaper = setTimeout(() => this.#reap(topicId), this.limits.keepWarmSeconds * 1000);
    this.#idle.set(topicId, { ...opened, reaper });
    for (const oldest of this.#idle.keys()) if (this.#idle.size > this.limits.idle) this.#reap(oldest);
  }

  #reap(topicId: string): void {
    const warm = this.#takeIdle(topicId);
    void this.#inOrder(topicId, async () => warm?.conversation.close());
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
