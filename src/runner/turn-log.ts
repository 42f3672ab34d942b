import { setTimeout } from 'node:timers/promises';
import type { LogEntry } from '../client/index.js';
import { Scope } from './scope.js';

type TextKind = Extract<LogEntry, { text: string }>['kind'];

/** Sizes are in characters of JSON. All are within the server's own limits. */
const limits = { entries: 4000, size: 8_000_000, entriesPerCall: 200, sizePerCall: 1_000_000, passage: 16_000 };
const gatherMs = 250;
const lastCallMs = 5000;

export interface LogSink {
  send(entries: LogEntry[], signal: AbortSignal): Promise<void>;
  onLoss(error: unknown): void;
}

/** Sends an agent's work to the server in batches. Nothing here throws, or makes the agent wait. */
export class TurnLog {
  readonly #sink: LogSink;
  readonly #open = new Scope();
  readonly #gathering = new AbortController();
  readonly #unsent = new Map<string, LogEntry>();
  readonly #sizes = new Map<string, number>();
  readonly #passages = new Map<TextKind, { key: string; text: string }>();
  #size = 0;
  #passageCount = 0;
  #sending: Promise<void> | undefined;

  constructor(sink: LogSink) {
    this.#sink = sink;
  }

  /** Continues the current passage of this kind. A passage is sent whole each time, so a long one is split. */
  write(kind: TextKind, text: string): void {
    if (text === '') return;
    const newKey = (): string => `${kind}-${++this.#passageCount}`;
    const earlier = this.#passages.get(kind);
    let passage = { key: earlier?.key ?? newKey(), text: (earlier?.text ?? '') + text };
    while (passage.text.length > limits.passage) {
      const end = endOfPassage(passage.text);
      this.put({ kind, key: passage.key, text: passage.text.slice(0, end) });
      passage = { key: newKey(), text: passage.text.slice(end) };
    }
    this.#passages.set(kind, passage);
    this.put({ kind, ...passage });
  }

  /** What is written next starts a new entry, so that the log reads in order. */
  endPassages(): void {
    this.#passages.clear();
  }

  /** Replaces the entry with its key. */
  put(entry: LogEntry): void {
    if (this.#sizes.has('full') || this.#gathering.signal.aborted) return;
    const size = JSON.stringify(entry).length;
    this.#size += size - (this.#sizes.get(entry.key) ?? 0);
    const kept: LogEntry =
      this.#size <= limits.size && this.#sizes.size < limits.entries
        ? entry
        : { key: 'full', kind: 'output', text: 'The log is full. The rest of this turn is not recorded.' };
    this.#sizes.set(kept.key, size);
    this.#unsent.set(kept.key, kept);
    this.#sending ??= this.#sendAll();
  }

  /** Gives what is unsent a last, short chance. */
  async close(): Promise<void> {
    this.#gathering.abort();
    await this.#open.abortAfter(lastCallMs).run(async () => this.#sending);
  }

  async #sendAll(): Promise<void> {
    do {
      await setTimeout(gatherMs, undefined, { signal: this.#gathering.signal }).catch(() => undefined);
      await this.#sink.send(this.#nextBatch(), this.#open.signal).catch((error: unknown) => this.#sink.onLoss(error));
    } while (this.#unsent.size > 0 && !this.#open.signal.aborted);
    this.#sending = undefined;
  }

  #nextBatch(): LogEntry[] {
    const batch: LogEntry[] = [];
    let size = 0;
    for (const [key, entry] of this.#unsent) {
      size += this.#sizes.get(key) ?? 0;
      if (batch.length === limits.entriesPerCall || (batch.length > 0 && size > limits.sizePerCall)) break;
      batch.push(entry);
      this.#unsent.delete(key);
    }
    return batch;
  }
}

/** Not within a word, since half of a token would not be blanked, nor within a character. */
function endOfPassage(text: string): number {
  const tail = text.slice(limits.passage - 200, limits.passage);
  const unfinished = tail.match(/([\w-]+|[\uD800-\uDBFF])$/)?.[0] ?? '';
  return limits.passage - unfinished.length;
}
