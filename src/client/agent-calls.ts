import type { Ask, Question } from '../conversations/ask.js';
import type { InboxItem, Topic } from '../conversations/topic.js';
import type { Subscription } from '../subscriptions/subscription.js';
import type { LogEntry } from '../turns/log-entry.js';
import { apiCaller, type CallApi } from './http.js';

export interface Turn {
  id: string;
  topic: Topic;
  items: InboxItem[];
  prompt: string;
  attempt: number;
  leaseSeconds: number;
}

export type SubscriptionRequest = Pick<Subscription, 'provider' | 'repo' | 'kind'> &
  Partial<Pick<Subscription, 'scope' | 'number' | 'project' | 'topicId'>>;

/** What an agent's token is for. */
export class AgentCalls {
  protected readonly call: CallApi;

  constructor(
    readonly url: string,
    token?: string,
  ) {
    this.call = apiCaller(url, token);
  }

  me(signal?: AbortSignal): Promise<{ kind: 'admin' | 'user' | 'agent'; handle: string | null; admin: boolean }> {
    return this.call('GET', ['me'], { signal });
  }

  /** Resolves with nothing if no work came in time. */
  takeTurn(waitSeconds = 0, signal?: AbortSignal): Promise<Turn | undefined> {
    return this.call('POST', ['turns'], { body: { waitSeconds }, signal });
  }

  /** Renews the lease, then waits up to `waitSeconds` for a cancellation. */
  heartbeat(turnId: string, waitSeconds = 0, signal?: AbortSignal): Promise<{ cancelled: boolean }> {
    return this.call('POST', ['turns', turnId, 'heartbeat'], { body: { waitSeconds }, signal });
  }

  async completeTurn(turnId: string, reply?: string, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'complete'], { body: { reply }, signal });
  }

  async failTurn(turnId: string, error: string, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'fail'], { body: { error }, signal });
  }

  /** Costs the turn's items no attempt, even after its lease has expired. */
  async releaseTurn(turnId: string, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'release'], { signal });
  }

  /** What was said in the topic before this turn, rendered for a model. */
  async turnHistory(turnId: string, signal?: AbortSignal): Promise<string | null> {
    return (await this.call<{ history: string | null }>('GET', ['turns', turnId, 'history'], { signal })).history;
  }

  async appendToLog(turnId: string, entries: LogEntry[], signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'log'], { body: { entries }, signal });
  }

  askPermission(turnId: string, requestId: string, question: Question, signal?: AbortSignal): Promise<Ask> {
    return this.call('POST', ['turns', turnId, 'asks'], { body: { requestId, question }, signal });
  }

  /** Waits up to `waitSeconds` for it to be settled. */
  getAsk(id: string, waitSeconds = 0, signal?: AbortSignal): Promise<Ask> {
    return this.call('GET', ['asks', id], { query: { waitSeconds }, signal });
  }

  /** A pull request from this branch of `repo` is then linked to the topic, whoever opens it. */
  async registerBranch(topicId: string, repo: string, branch: string, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['topics', topicId, 'branches'], { body: { repo, branch }, signal });
  }

  /** Calls one of the tools that `/mcp` serves. With a topic, the call belongs to that topic's open turn. */
  useTool<Result = Record<string, unknown>>(name: string, input: object = {}, topicId?: string): Promise<Result> {
    return this.call('POST', ['tools', name], { body: input, headers: topicId ? { 'Doorsill-Topic': topicId } : {} });
  }

  subscribe(request: SubscriptionRequest): Promise<Subscription> {
    return this.call('POST', ['subscriptions'], { body: request });
  }

  getSubscription(id: string): Promise<Subscription> {
    return this.call('GET', ['subscriptions', id]);
  }

  async listSubscriptions(): Promise<Subscription[]> {
    return (await this.call<{ subscriptions: Subscription[] }>('GET', ['subscriptions'])).subscriptions;
  }

  unsubscribe(id: string): Promise<void> {
    return this.call('DELETE', ['subscriptions', id]);
  }
}
