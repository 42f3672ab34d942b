/** The faults a stand-in was told to show, oldest first. One with no `times` lasts until `clear`. */
export class FaultQueue<Fault extends { times?: number }> {
  #armed: { fault: Fault; remaining: number }[] = [];

  add(fault: Fault): void {
    this.#armed.push({ fault, remaining: fault.times ?? Infinity });
  }

  /** Spends one use of the oldest fault that applies. */
  take(applies: (fault: Fault) => boolean): Fault | undefined {
    const armed = this.#armed.find(({ fault, remaining }) => remaining > 0 && applies(fault));
    if (armed) armed.remaining -= 1;
    return armed?.fault;
  }

  clear(): void {
    this.#armed = [];
  }
}
