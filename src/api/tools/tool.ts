import type { z } from 'zod';
import type { Account } from '../../accounts/account.js';
import { digest } from '../../platform/digest.js';
import { Refusal } from '../../platform/failures.js';
import { findFirstLeasedItemId } from '../../turns/inbox.js';
import type { ApiDependencies } from '../dependencies.js';
import { fitAnswer } from './fit-answer.js';

export interface ToolCall<Input> {
  api: ApiDependencies;
  agent: Account;
  input: Input;
  /** From the conversation's header. Tools also work with none. */
  topicId: string | undefined;
  /** The same for a repeat of this call in the same turn or in a retry of it. Outside a turn, it is new. */
  requestId(): Promise<string>;
}

/** Served by MCP and by `POST /tools/<name>`. Its texts are written for a model that leaves things out. */
export interface Tool<Input = unknown, Result extends object = object> {
  name: string;
  description: string;
  input: z.ZodType<Input> & { shape: Record<string, z.ZodType> };
  result: z.ZodType<Result> & { shape: z.ZodRawShape };
  readOnly?: boolean;
  /** Where outside text in its result comes from. A model is shown such a result in a quote block. */
  quotes?: string;
  run(this: void, call: ToolCall<Input>): Promise<NoInfer<Result>>;
}

export function tool<Input, Result extends object>(definition: Tool<Input, Result>): Tool {
  return definition;
}

export const topicHeader = 'Doorsill-Topic';

export async function runTool({ name, run }: Tool, call: Omit<ToolCall<unknown>, 'requestId'>): Promise<object> {
  const { api, agent, input, topicId } = call;
  const answer = await run({
    ...call,
    async requestId() {
      const { requestId: given } = input as { requestId?: string };
      const itemId = !given && topicId && (await findFirstLeasedItemId(api.db, agent.id, topicId));
      return given ?? (itemId ? digest([itemId, name, input]).slice(0, 32) : crypto.randomUUID());
    },
  });
  return fitAnswer(answer);
}

/** The topic that the call names, or else the one whose conversation it comes from. */
export function topicOf({ input, topicId }: ToolCall<{ topicId?: string }>): string {
  const id = input.topicId ?? topicId;
  if (!id) throw new Refusal('invalid', 'topicId: This call comes from no conversation, so say which topic you mean.');
  return id;
}
