import { setTimeout } from 'node:timers/promises';
import type { AcpAgent } from './acp-agent.js';
import { Scope, waitAtMost } from './scope.js';
import type { Steer, Steering } from './steering.js';

/** An agent calls itself idle for a moment after a prompt is sent, and while it compacts its context. */
const retryMs = 250;
/** How long the end of a turn waits to learn whether the agent took the last steer. */
const lastAnswerMs = 5000;

/** Passes people's messages to an agent, in order, for as long as one prompt runs. */
export class SteerRelay {
  /** The agent was idle, and began work on a steer although it was told not to. */
  hasStartedWork = false;
  readonly #open: Scope;
  readonly #relaying: Promise<void>;
  /** Steers that the agent has accepted, and may yet drop. */
  readonly #unconfirmed: Steer[] = [];
  /** Steers that work has followed, though perhaps only from a request to the model that was made before them. */
  readonly #likely: Steer[] = [];

  constructor(
    private readonly agent: Pick<AcpAgent, 'steer' | 'known'>,
    private readonly sessionId: string,
    private readonly steering: Pick<Steering, 'next' | 'notePassedIn' | 'noteHeard' | 'noteUnheard'>,
    signal: AbortSignal,
  ) {
    this.#open = new Scope(signal);
    // However the relay ends, what the agent did not take comes again in the next turn.
    this.#relaying = this.#relay(this.#open.signal).catch(() => undefined);
  }

  /** Call it whenever the agent's model says or does something. */
  noteWork(): void {
    for (const steer of this.#unconfirmed.splice(0)) {
      this.steering.noteHeard(steer);
      this.#likely.push(steer);
    }
  }

  /** A tool's result goes to the model in a new request, which carries every steer so far. */
  noteToolResult(): void {
    this.#likely.length = 0;
  }

  /** An agent can end its turn at a denial, with no further request to its model. */
  noteDenial(): void {
    for (const steer of this.#likely.splice(0)) {
      this.steering.noteUnheard(steer);
      this.#unconfirmed.push(steer);
    }
  }

  /** A steer may have crossed the end of the prompt, and only its answer says who must deliver it. */
  async close(): Promise<void> {
    const isTurnOver = this.#open.signal.aborted;
    this.#open.abort();
    if (!isTurnOver) await waitAtMost(lastAnswerMs, this.#relaying);
  }

  async #relay(open: AbortSignal): Promise<void> {
    for (;;) {
      const steer = await this.steering.next(open);
      const outcome = await this.#offer(steer, open);
      // A later message must not overtake one that the agent refused.
      if (outcome !== 'injected' && outcome !== 'startedNewTurn') return;
      this.hasStartedWork ||= outcome === 'startedNewTurn';
      this.steering.notePassedIn(steer);
      if (this.agent.known?.dropsLateSteers) this.#unconfirmed.push(steer);
      else this.steering.noteHeard(steer);
    }
  }

  async #offer({ prompt }: Steer, open: AbortSignal): Promise<string> {
    for (;;) {
      open.throwIfAborted();
      const outcome = await this.agent.steer(this.sessionId, prompt);
      if (outcome !== 'promptRequired') return outcome;
      await setTimeout(retryMs, undefined, { signal: open });
    }
  }
}
