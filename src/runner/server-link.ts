import { setTimeout } from 'node:timers/promises';
import { isRefusal } from '../client/http.js';
import { DoorsillClient } from '../client/index.js';
import { topicTokensInText } from '../platform/shared/topic-token.js';
import type { RunnerLog } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { Scope } from './scope.js';

type Call<Answer> = (api: DoorsillClient, signal: AbortSignal) => Promise<Answer>;

/** The server, seen through its restarts. */
export class ServerLink {
  readonly #api: DoorsillClient;
  readonly #log: RunnerLog;
  #reachable = true;

  constructor(
    readonly url: string,
    readonly token: string,
    log: RunnerLog,
  ) {
    this.#api = new DoorsillClient(url, token);
    this.#log = log;
  }

  /**
   * Repeats `call`, which must be safe to repeat, until the server answers or `signal` aborts. A try that outlasts
   * `patienceSeconds` is dropped: a connection can die without closing.
   */
  async persist<Answer>(signal: AbortSignal, call: Call<Answer>, patienceSeconds = 30): Promise<Answer> {
    for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, 3000)) {
      try {
        const attempt = new Scope(signal).abortAfter(patienceSeconds * 1000, new Error('No answer came in time.'));
        const answer = await attempt.run((attemptSignal) => call(this.#api, attemptSignal));
        if (!this.#reachable) this.#log.info({ url: this.url }, 'Doorsill answers again');
        this.#reachable = true;
        return answer;
      } catch (error) {
        signal.throwIfAborted();
        this.#throwIfFinal(error);
        this.#reportOutage(error);
      }
      await setTimeout(pauseMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  /** For a call whose loss does no harm. It never rejects, and waits only briefly. */
  async tryOnce(call: Call<unknown>): Promise<void> {
    await call(this.#api, AbortSignal.timeout(2000)).catch(() => undefined);
  }

  /** Everyone who can read a topic can read what its agent printed. */
  withoutToken(text: string): string {
    return text.replaceAll(this.token, '[DOORSILL_TOKEN]').replace(topicTokensInText, '[DOORSILL_TOKEN]');
  }

  #throwIfFinal(error: unknown): void {
    if (!isRefusal(error)) return;
    if (error.status !== 401) throw error;
    throw new RunnerError(
      `${this.url} does not accept DOORSILL_TOKEN. ` +
        'Set it to the token from `doorsill agent add NAME`, or get a new one with `doorsill agent rotate-token NAME`.',
    );
  }

  #reportOutage(error: unknown): void {
    if (!this.#reachable) return;
    this.#reachable = false;
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    this.#log.warn({ url: this.url, cause }, 'Cannot reach Doorsill at DOORSILL_URL; trying until it answers');
  }
}
