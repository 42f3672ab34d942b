import { z } from 'zod';
import type { UsageReport } from '../client/index.js';
import { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';
import { cut } from './text.js';

const modelLimit = 200;
/** A report outlasts a restart of the server, but does not hold the turn's place for ever. */
const patienceMs = 10 * 60 * 1000;

const amount = z.number().optional();
export const amounts = z.object({ costUsd: amount, inputTokens: amount, outputTokens: amount, cachedTokens: amount });
/** What is left out is unknown. */
export type Amounts = z.infer<typeof amounts>;

/** The `usage` in the answer to a prompt, which is not yet a stable part of ACP. */
export const promptTokens = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  thoughtTokens: z.number().nullish(),
  cachedReadTokens: z.number().nullish(),
  cachedWriteTokens: z.number().nullish(),
});
export type PromptTokens = z.infer<typeof promptTokens>;

export function eachAmount(find: (name: keyof Amounts) => number | undefined): Amounts {
  const found = amounts.keyof().options.map((name) => [name, find(name)] as const);
  return Object.fromEntries(found.filter(([, value]) => value !== undefined && value >= 0));
}

export const nothingUsed = eachAmount(() => 0);

export function addUsage(one: UsageReport, other: UsageReport): UsageReport {
  const sum = eachAmount((name) => (other[name] === undefined ? one[name] : other[name] + (one[name] ?? 0)));
  const model = other.model ?? one.model;
  return model ? { ...sum, model: cut(model, modelLimit) } : sum;
}

/** What one turn has used, however it ends. */
export class TurnUsage {
  #total: UsageReport = {};

  add(usage: UsageReport): void {
    this.#total = addUsage(this.#total, usage);
  }

  async report(link: ServerLink, turnId: string, wanted: AbortSignal): Promise<void> {
    if (Object.keys(this.#total).length === 0) return;
    await new Scope(wanted)
      .abortAfter(patienceMs, new Error('Doorsill did not answer in time.'))
      .run((reporting) => link.persist(reporting, (api, signal) => api.reportUsage(turnId, this.#total, signal)));
  }
}
