import type { StoredFile } from '../platform/shared/files.js';
import type { Enclosure } from './files-in.js';
import type { ServerLink } from './server-link.js';
import type { TurnLog } from './turn-log.js';

const waitSeconds = 25;

/** What people wrote during a turn. */
export interface Steer {
  itemIds: string[];
  prompt: Enclosure;
}

/** Fetches what people write during one turn, and keeps the record of what the agent took. */
export class Steering {
  /** The joined items that the agent took. Nothing, if none was ever asked for. */
  heard: string[] | undefined;
  /** Downloads a message's files. It is replaced once the turn has a folder for them. */
  enclose = async (text: string, _files?: StoredFile[]): Promise<Enclosure> => ({ text, files: [] });
  readonly #known: string[] = [];

  constructor(
    private readonly link: ServerLink,
    private readonly turnId: string,
    private readonly log: Pick<TurnLog, 'write' | 'endPassages'>,
  ) {}

  /** Waits for messages. People are then told that the turn can be steered, so call it only if that is so. */
  async next(wanted: AbortSignal): Promise<Steer> {
    this.heard ??= [];
    for (;;) {
      const { items, prompt, files } = await this.link.persist(
        wanted,
        (api, signal) => api.takeItems(this.turnId, { waitSeconds, known: this.#known }, signal),
        waitSeconds + 15,
      );
      const itemIds = items.map(({ id }) => id);
      this.#known.push(...itemIds);
      if (itemIds.length > 0) return { itemIds, prompt: await this.enclose(prompt, files) };
    }
  }

  notePassedIn({ itemIds: { length } }: Steer): void {
    this.log.endPassages();
    this.log.write(
      'output',
      `${length === 1 ? 'A new message was' : `${length} new messages were`} passed to the agent.\n`,
    );
    this.log.endPassages();
  }

  /** The turn's completion will acknowledge these. The others come again in the next turn. */
  noteHeard({ itemIds }: Steer): void {
    this.heard?.push(...itemIds);
  }

  noteUnheard({ itemIds }: Steer): void {
    this.heard &&= this.heard.filter((id) => !itemIds.includes(id));
  }
}
