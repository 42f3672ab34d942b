import type { RunnerAbout } from '../accounts/runner.js';
import type { Ask, Question } from '../conversations/ask.js';
import type { Topic } from '../conversations/topic.js';
import type { StoredFile } from '../platform/shared/files.js';
import type { ListPath, Page } from '../platform/shared/lists.js';
import type { Subscription } from '../subscriptions/subscription.js';
import type { LogEntry } from '../turns/log-entry.js';
import type { InboxItem } from '../turns/turn.js';
import type { TurnWork } from '../turns/work.js';
import { apiCaller, type CallApi, requestSender, type SendRequest } from './http.js';
import { type ItemOf, type ListQuery, readList } from './lists.js';

export interface Turn {
  id: string;
  topic: Topic;
  items: InboxItem[];
  prompt: string;
  attempt: number;
  leaseSeconds: number;
  // A server of an earlier release sends none of these.
  work?: TurnWork;
  /** Those that its items link to. */
  files?: StoredFile[];
  /** The agent's last turn in this topic, on any runner. */
  previousTurnId?: string | null;
  /** If it was asked for. */
  topicToken?: string;
}

/** Whether the git gateway serves a repository. `hostUrl` is the address that it stands in for. */
export type Gateway = { isOpen: true; hostUrl: string; authorEmail: string } | { isOpen: false; reason: string };

export interface Deferral {
  reason: string;
  /** In ISO 8601, up to 45 days ahead. Left out, Doorsill tries again after a minute, backing off to 30. */
  until?: string;
  /** `agent` holds all of the agent's topics. The default is `topic`. */
  scope?: 'topic' | 'agent';
}

/** A turn's totals so far. Leave out what is unknown. */
export interface UsageReport {
  costUsd?: number;
  /** Those that were not read from a cache. */
  inputTokens?: number;
  outputTokens?: number;
  cachedTokens?: number;
  model?: string;
}

export type SubscriptionRequest = Pick<Subscription, 'provider' | 'repo' | 'kind'> &
  Partial<Pick<Subscription, 'scope' | 'number' | 'project' | 'topicId'>>;

/** What an agent's token is for. */
export class AgentCalls {
  protected readonly call: CallApi;
  protected readonly send: SendRequest;

  constructor(
    readonly url: string,
    token?: string,
    /** `readTimeoutMs` ends each GET that has no signal of its own. */
    { readTimeoutMs }: { readTimeoutMs?: number } = {},
  ) {
    this.send = requestSender(url, token, readTimeoutMs);
    this.call = apiCaller(this.send);
  }

  /** Any of the API's lists, by its path. It reads page after page, until it has `limit` items or there are no more. */
  list<Path extends ListPath>(path: Path, query: ListQuery<Path>): Promise<Page<ItemOf<Path>>> {
    return readList(this.call, path, query);
  }

  me(
    signal?: AbortSignal,
  ): Promise<{ kind: 'admin' | 'user' | 'agent'; handle: string | null; admin: boolean; topicId?: string }> {
    return this.call('GET', ['me'], { signal });
  }

  /** Resolves with nothing if no work came in time. A topic stays with a runner that says who it is. */
  takeTurn(
    waitSeconds = 0,
    signal?: AbortSignal,
    runner?: RunnerAbout & { id: string; withTopicToken?: boolean },
  ): Promise<Turn | undefined> {
    const { id: runnerId, withTopicToken, ...about } = runner ?? {};
    return this.call('POST', ['turns'], {
      body: { waitSeconds, runnerId, runner: runner && about, withTopicToken },
      signal,
    });
  }

  /** Lets other runners take over this one's topics in seconds, not a lease from now. */
  async leave(runnerId: string, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['runners', runnerId, 'leave'], { signal });
  }

  /**
   * Leases a turn for work that the agent has gone on with by itself since this turn completed. Resolves with nothing
   * if the topic cannot have a turn now.
   */
  continueTurn(turnId: string, signal?: AbortSignal): Promise<Turn | undefined> {
    return this.call('POST', ['turns', turnId, 'continue'], { signal });
  }

  /** Renews the lease, then waits up to `waitSeconds` for a cancellation. */
  heartbeat(turnId: string, waitSeconds = 0, signal?: AbortSignal): Promise<{ cancelled: boolean }> {
    return this.call('POST', ['turns', turnId, 'heartbeat'], { body: { waitSeconds }, signal });
  }

  /** With `heard`, any other item that joined the turn is not acknowledged, and comes again in the next. */
  async completeTurn(turnId: string, reply?: string, signal?: AbortSignal, heard?: string[]): Promise<void> {
    await this.call('POST', ['turns', turnId, 'complete'], { body: { reply, heard }, signal });
  }

  /** Ends the turn at no cost to its items, which are offered again when the wait is over. */
  async deferTurn(turnId: string, deferral: Deferral, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'defer'], { body: deferral, signal });
  }

  /**
   * Makes people's new messages part of the open turn, waiting up to `waitSeconds` for some. With `known`, the answer
   * also has every item that joined earlier and is not listed there, so a lost answer loses nothing.
   */
  takeItems(
    turnId: string,
    options: { waitSeconds?: number; known?: string[] } = {},
    signal?: AbortSignal,
  ): Promise<{ items: InboxItem[]; prompt: string; files?: StoredFile[] }> {
    return this.call('POST', ['turns', turnId, 'items'], { body: options, signal });
  }

  /** A repeat adds nothing, and a turn that has ended still takes a report. */
  async reportUsage(turnId: string, usage: UsageReport, signal?: AbortSignal): Promise<void> {
    await this.call('POST', ['turns', turnId, 'usage'], { body: usage, signal });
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
    return (await this.recall(turnId, undefined, signal)).history;
  }

  /** The same, with the topic's latest files. With `after`, only what has come since that turn. */
  recall(
    turnId: string,
    after?: string,
    signal?: AbortSignal,
  ): Promise<{ history: string | null; files?: StoredFile[] }> {
    return this.call('GET', ['turns', turnId, 'history'], { query: { after }, signal });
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

  /** A token that opens only this topic. It is the same until a hand-off or a rotation ends it. */
  async topicToken(topicId: string, signal?: AbortSignal): Promise<string> {
    return (await this.call<{ token: string }>('POST', ['topics', topicId, 'token'], { signal })).token;
  }

  /** For `owner/name` or `owner/*`. */
  getGateway(repo: string, signal?: AbortSignal): Promise<Gateway> {
    return this.call('GET', ['gateway'], { query: { repo }, signal });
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
    return (await this.list('/subscriptions', {})).items;
  }

  unsubscribe(id: string): Promise<void> {
    return this.call('DELETE', ['subscriptions', id]);
  }
}
