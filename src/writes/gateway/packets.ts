// Git's framing: four hexadecimal digits that give a packet's length with themselves, and 0000 to end a list.

import { Refusal } from '../../platform/failures.js';

const longestPacket = 65_520;

export const flush = Buffer.from('0000');

export function packet(content: string | Buffer): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([Buffer.from((bytes.length + 4).toString(16).padStart(4, '0')), bytes]);
}

export function malformed(what: string): Refusal {
  return new Refusal('invalid', `This is not git's protocol: ${what}.`);
}

/** Takes packets from the front of a stream, and holds no more of it than the chunk that it is in. */
export class PacketReader {
  #held = Buffer.alloc(0);

  constructor(private readonly chunks: AsyncIterator<Buffer> | Iterator<Buffer>) {}

  /** The packets up to the next flush. */
  async *list(): AsyncGenerator<Buffer> {
    for (;;) {
      const digits = (await this.#take(4)).toString('latin1');
      if (digits === '0000') return;
      const length = /^[0-9a-f]{4}$/i.test(digits) ? Number.parseInt(digits, 16) : 0;
      if (length <= 4 || length > longestPacket) throw malformed('a packet has no valid length');
      yield await this.#take(length - 4);
    }
  }

  /** What has been read from the stream beyond the last list. */
  get leftOver(): Buffer {
    return this.#held;
  }

  async #take(count: number): Promise<Buffer> {
    while (this.#held.length < count) {
      const next = await this.chunks.next();
      if (next.done) throw malformed('it ends in the middle of a list');
      this.#held = Buffer.concat([this.#held, next.value]);
    }
    const taken = this.#held.subarray(0, count);
    this.#held = this.#held.subarray(count);
    return taken;
  }
}
