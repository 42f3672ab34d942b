/** Shares the result of `find` under each key for a time. A failure is not kept. */
export class Remembered<Value> {
  readonly #entries = new Map<string, Promise<Value>>();

  constructor(private readonly forMs: number) {}

  get(key: string, find: () => Promise<Value>): Promise<Value> {
    const known = this.#entries.get(key);
    if (known) return known;
    const finding = find();
    const forget = (): unknown => this.#entries.get(key) === finding && this.#entries.delete(key);
    this.#entries.set(key, finding);
    finding.then(() => setTimeout(forget, this.forMs).unref(), forget);
    return finding;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }
}
