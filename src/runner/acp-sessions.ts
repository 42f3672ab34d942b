import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { RunnerLog } from './options.js';
import { messageOf } from './runner-error.js';

const session = z.object({
  id: z.string(),
  /** It has finished a turn, so it is sure to have heard what was said before. */
  knowsTopic: z.boolean(),
  /** What it was last prompted with. */
  itemIds: z.array(z.string()),
  midTurn: z.boolean(),
});
export type Session = z.infer<typeof session>;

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
