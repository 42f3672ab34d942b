import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Turn } from '../client/index.js';
import type { RunnerLog } from './options.js';
import { messageOf } from './runner-error.js';
import { amounts, nothingUsed } from './usage.js';

/** By this attempt, the session itself may be what fails. */
export const freshAttempt = 3;

const session = z.object({
  id: z.string(),
  /** It has finished a turn, so it is sure to have heard what was said before. */
  knowsTopic: z.boolean(),
  /** What it was last prompted with. */
  itemIds: z.array(z.string()),
  midTurn: z.boolean(),
  // Earlier releases saved none of these.
  /** The attempt that it was last prompted for. */
  attempt: z.number().optional(),
  /** Its running totals at the end of its last turn, which no later turn may be charged for. */
  charged: amounts.optional(),
  /** The last turn that it finished. Another runner may have taken later ones. */
  lastTurnId: z.string().optional(),
  /** Where it was begun. Agents keep their sessions by directory. */
  directory: z.string().optional(),
  /** A profile has set its model or effort, which it keeps until they are set again. */
  isTuned: z.boolean().optional(),
});
export type Session = z.infer<typeof session>;

export function newSession(id: string): Session {
  return { id, knowsTopic: false, itemIds: [], midTurn: false, charged: nothingUsed };
}

/** A turn that was deferred or interrupted comes back as the same attempt, and its session is not to blame. */
export function isWorthResuming(saved: Session, attempt: number, directory: string): boolean {
  return (saved.directory ?? directory) === directory && (attempt < freshAttempt || saved.attempt === attempt);
}

/** A prompt can survive in a session whose turn was killed, and a released turn comes back as a first attempt. */
export function aboutLastTurn({ itemIds, midTurn }: Session, { items }: Turn): string | undefined {
  if (items.some(({ id }) => itemIds.includes(id))) {
    return 'This is a redelivery: you may have seen some of it in a turn that was cut short. Do not do anything twice.';
  }
  return midTurn
    ? 'Your last turn was cut short. Take up its work again only if what follows calls for it.'
    : undefined;
}

/** Each topic's ACP session, in a file. Losing one costs only a conversation rebuilt from its topic. */
export class Sessions {
  constructor(
    private readonly directory: string,
    private readonly log: RunnerLog,
  ) {}

  async find(topicId: string): Promise<Session | undefined> {
    try {
      return session.parse(JSON.parse(await readFile(this.#fileOf(topicId), 'utf8')));
    } catch {
      return undefined;
    }
  }

  /** A prompt waits for this, and so small a write is quickest made at once. */
  save(topicId: string, saved: Session): void {
    const file = this.#fileOf(topicId);
    try {
      mkdirSync(this.directory, { recursive: true });
      writeFileSync(file, JSON.stringify(saved));
    } catch (error) {
      this.log.warn({ file, cause: messageOf(error) }, 'Could not save the session, so it may not be resumed');
    }
  }

  #fileOf(topicId: string): string {
    return join(this.directory, `${topicId}.json`);
  }
}
