/** Stops what has been started, last first, and once. A failure to stop one thing does not spare the rest. */
export class Teardown {
  readonly #steps: (() => Promise<unknown>)[] = [];

  constructor(private readonly onError: (error: unknown) => void) {}

  add(step: () => Promise<unknown>): void {
    this.#steps.push(step);
  }

  async run(): Promise<void> {
    for (const step of this.#steps.splice(0).reverse()) await step().catch(this.onError);
  }
}
