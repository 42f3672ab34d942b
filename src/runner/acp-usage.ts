import { z } from 'zod';
import type { UsageReport } from '../client/index.js';
import type { OpenedSession } from './acp-modes.js';
import type { AgentEvent, KnownAgent } from './agents/known-agent.js';
import { addUsage, type Amounts, eachAmount, nothingUsed, type PromptTokens, promptTokens } from './usage.js';

/** Claude, Codex and Gemini CLI all name their models in this way. */
const byModel = z.object({ quota: z.object({ model_usage: z.array(z.object({ model: z.string() })) }) });

/** Works out what each turn of one session used, from the session's running totals and each prompt's own count. */
export class UsageMeter {
  #charged: Amounts;
  #latest: Amounts = {};
  #prompts: Amounts = {};
  #model: string | undefined;
  #hasCalledTool = false;

  /** `charged` is the totals at the end of the session's last turn. An amount that it lacks is unknown. */
  constructor(
    charged: Amounts,
    model?: string,
    private readonly agent?: KnownAgent,
  ) {
    this.#charged = charged;
    this.#model = model;
  }

  hear(event: AgentEvent): void {
    if (event.is === 'totals') this.#latest = { ...this.#latest, ...event.totals };
    if (event.is === 'model') this.#model = event.name;
    if (event.is !== 'update') return;
    const { update } = event;
    if (update.sessionUpdate === 'tool_call') this.#hasCalledTool = true;
    if (update.sessionUpdate === 'config_option_update') this.#model = chosenModel(update) ?? this.#model;
    // A total of zero is what an agent gives for a model whose price it does not know.
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD' && update.cost.amount > 0) {
      this.#latest.costUsd = update.cost.amount;
    }
  }

  notePrompt({ usage: given, _meta: meta }: { usage?: unknown; _meta?: unknown }): void {
    const usage = promptTokens.safeParse(given).data;
    const models = byModel.safeParse(meta).data?.quota.model_usage;
    if (models?.length === 1) this.#model = models[0]?.model;
    if (!usage || (this.agent?.countsLastRequestOnly && this.#hasCalledTool)) return;
    this.#prompts = addUsage(this.#prompts, readTokens(this.agent?.standardUsage?.(usage) ?? usage));
  }

  /** What was used since the last call, and the totals to save so that it is never charged again. */
  take(): { usage: UsageReport; charged: Amounts } {
    const start = this.#startOfTurn();
    const used = eachAmount((name) => growth(start[name], this.#latest[name]) ?? this.#prompts[name]);
    // Once the totals have gone back, a saved one that this turn did not renew is no longer a starting point.
    const hasGoneBack = (this.#latest.inputTokens ?? Infinity) < (this.#charged.inputTokens ?? 0);
    this.#charged = { ...(!hasGoneBack && this.#charged), ...this.#latest };
    this.#latest = {};
    this.#prompts = {};
    this.#hasCalledTool = false;
    return { usage: { ...used, model: this.#model }, charged: this.#charged };
  }

  /** Claude's totals go back to its last clean exit if it is killed. The prompt's own count shows when they have. */
  #startOfTurn(): Amounts {
    const total = this.#latest.inputTokens;
    const own = this.#prompts.inputTokens;
    if (total === undefined || own === undefined) return this.#charged;
    if (total === own) return nothingUsed;
    return total - own < (this.#charged.inputTokens ?? 0) ? {} : this.#charged;
  }
}

export function chosenModel({ configOptions }: Pick<OpenedSession, 'configOptions'>): string | undefined {
  const value = configOptions?.find(({ category }) => category === 'model')?.currentValue;
  return typeof value === 'string' && value !== 'default' ? value : undefined;
}

/** A total that fell has restarted from a point that nobody knows, so it may hold what was charged before. */
function growth(before: number | undefined, now: number | undefined): number | undefined {
  if (before === undefined || now === undefined || now < before) return undefined;
  // Subtraction leaves noise in the last digits of a cost.
  return Number((now - before).toFixed(9));
}

function readTokens({ inputTokens, outputTokens, cachedReadTokens, cachedWriteTokens }: PromptTokens): Amounts {
  const tokens = {
    inputTokens: inputTokens + (cachedWriteTokens ?? 0),
    outputTokens,
    cachedTokens: cachedReadTokens ?? undefined,
  };
  // No request is free of tokens, so the agent did not count them.
  return Object.values(tokens).some(Boolean) ? tokens : {};
}
