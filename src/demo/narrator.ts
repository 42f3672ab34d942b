import { setTimeout } from 'node:timers/promises';
import { OperatorError } from '../platform/operator-error.js';
import type { Screen } from './screen.js';

type Sight<Seen> = Seen | undefined | false;

/** Tells the story. What Doorsill and the agents do is told only once it has been seen to happen. */
export class Narrator {
  stepsSeen = 0;
  #chapters = 0;
  readonly #cutShort: Promise<never>;

  /** When `ended` settles, the step that is being waited for fails. */
  constructor(
    readonly screen: Screen,
    ended: Promise<unknown>,
    private readonly patienceSeconds = 60,
  ) {
    this.#cutShort = ended.then(() => Promise.reject(new OperatorError('The story was cut short.')));
    this.#cutShort.catch(() => undefined);
  }

  chapter(title: string): void {
    this.screen.write('');
    this.screen.write(title, { lead: `${++this.#chapters}  `, leadStyle: ['bold', 'cyan'], style: 'bold' });
  }

  /** Something that the demo has itself just done, in a person's place. */
  did(action: string, words?: string): void {
    this.screen.write(action, { lead: '   ▸ ', leadStyle: 'yellow', style: 'yellow' });
    this.#detail(words);
  }

  /** Looks until there is something to see, and only then makes the claim, with `evidence` under it. */
  async sees<Seen>(
    claim: string,
    look: () => Sight<Seen> | Promise<Sight<Seen>>,
    evidence?: (seen: Seen) => string | undefined,
  ): Promise<Seen> {
    this.screen.pending(claim);
    const over = new AbortController();
    const late = setTimeout(this.patienceSeconds * 1000, undefined, { signal: over.signal }).then(() => {
      this.screen.write(claim, { lead: '   ✗ ', leadStyle: 'red', style: 'red' });
      throw new OperatorError(`This step was not seen within ${this.patienceSeconds} s: ${claim}`);
    });
    const seen = await Promise.race([this.#cutShort, late, keepLooking(look, over.signal)]).finally(() => over.abort());
    this.stepsSeen++;
    this.screen.write(claim, { lead: '   ✓ ', leadStyle: 'green' });
    this.#detail(evidence?.(seen));
    return seen;
  }

  #detail(text: string | undefined): void {
    if (text) this.screen.write(text, { margin: '       ', style: 'dim' });
  }
}

async function keepLooking<Seen>(look: () => Sight<Seen> | Promise<Sight<Seen>>, signal: AbortSignal): Promise<Seen> {
  for (;;) {
    const seen = await look();
    if (seen !== undefined && seen !== false) return seen;
    await setTimeout(50, undefined, { signal });
  }
}
