import { EventEmitter, once } from 'node:events';
import type { AgentEvent } from './agents/known-agent.js';
import { Scope } from './scope.js';

/** How long an agent that does not say when it is idle must be silent for its work to count as over. */
const quietMs = 5000;
const beginsWork = new Set(['agent_message_chunk', 'agent_thought_chunk', 'tool_call']);

export function isWork(event: AgentEvent): boolean {
  return event.is === 'failure' || (event.is === 'update' && beginsWork.has(event.update.sessionUpdate));
}

export function isToolResult(event: AgentEvent): boolean {
  return (
    event.is === 'update' && event.update.sessionUpdate === 'tool_call_update' && event.update.status === 'completed'
  );
}

/** Work that an agent began between turns. What it says is kept until a turn takes the work in. */
export class UnpromptedWork {
  readonly backlog: AgentEvent[] = [];
  readonly #changes = new EventEmitter();
  #state: 'working' | 'idle' | 'unknown';

  constructor(isWorking: boolean) {
    this.#state = isWorking ? 'working' : 'unknown';
  }

  /** Call it for all that the agent does, in a turn or not. */
  notice(event?: AgentEvent): void {
    if (event?.is === 'working' || event?.is === 'idle') this.#state = event.is;
    this.#changes.emit('change');
  }

  /** Resolves when the work is over. While `isWaiting`, as for a tool or a person, silence does not mean that. */
  async ended(isWaiting: () => boolean, signal: AbortSignal): Promise<void> {
    while (this.#state !== 'idle') {
      const listening = new Scope(signal);
      if (this.#state === 'unknown' && !isWaiting()) listening.abortAfter(quietMs);
      const heard = await listening
        .run((open) => once(this.#changes, 'change', { signal: open }))
        .catch(() => undefined);
      signal.throwIfAborted();
      if (!heard) return;
    }
  }
}
