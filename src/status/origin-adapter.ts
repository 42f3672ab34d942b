import type { Account } from '../accounts/account.js';
import { Unavailable } from '../platform/failures.js';
import { type OriginEvent, providerOf, type Thread } from '../providers/origin-event.js';
import type { Provider } from '../providers/provider.js';
import type { StatusPolicy } from './next-move.js';
import type { StatusUpdate } from './update.js';

/** An outside place where someone asked for work and awaits the answer. */
export interface Origin {
  id: string;
  issueId: string | null;
  /** Null for a session. */
  thread: Thread | null;
  /** Where its conversation is in Doorsill. */
  topicUrl: string;
}

/** A session is made for an agent, and each prompt in it is for the app. A thread is any place for comments. */
export type OriginForm = 'session' | 'thread';

export interface Screening {
  isForApp: boolean;
  mayBeSession: boolean;
  /** It is addressed to the app, by someone who may not give it work. */
  lacksAccess?: boolean;
}

/** All that is particular to one sort of origin. To add one, write this and list it in `wiring/adapters.ts`. */
export interface OriginAdapter {
  provider: Provider;
  form: OriginForm;
  /** The system account that posts its prompts in topics. */
  account: Account;
  /** Set if its prompts go to no agent: what the person is told, and what the log says. */
  declines?: { reply: string; warning: string };
  /** Asked before each move, since it can change with the rate limit. */
  policy(): StatusPolicy;
  /** Shows the update, or ignores it. It must be safe to repeat, and fail only with `Refusal` or `Unavailable`. */
  send(origin: Origin, update: StatusUpdate, timeoutMs: number): Promise<void>;
  /** For a provider that would not know a repeat: how long after a try has ended it may still take effect. */
  settleMs?: number;
  /** Whether a comment is meant for the app, and whether a session may bring it too. Left out, each is for the app. */
  screen?(event: OriginEvent): Promise<Screening>;
  /** Shows that one prompt was received, where an origin has many. It must be safe to repeat. */
  acknowledge?(event: OriginEvent): Promise<void>;
  /** The event with all that its webhook left out and an agent needs, such as the rest of its thread. */
  complete?(event: OriginEvent): Promise<OriginEvent>;
  /** Whether this user may grant a permission in place of the origin's creator. Left out, nobody may. */
  mayGrantFor?(creatorId: string | null, userId: string, timeoutMs: number): Promise<boolean>;
}

export function adapterFor(
  adapters: OriginAdapter[],
  origin: { provider?: Provider; thread?: Thread | null },
): OriginAdapter {
  const [provider, form] = [providerOf(origin), origin.thread ? 'thread' : 'session'];
  const adapter = adapters.find((one) => one.provider === provider && one.form === form);
  // A later release may have stored it, so a worker of that release can take the next attempt.
  if (!adapter) throw new Unavailable(`This worker has no adapter for a ${provider} ${form}. Upgrade it.`);
  return adapter;
}
