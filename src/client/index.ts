import type { Role, RosterEntry } from '../domain/accounts.js';
import type { InboxItem, Topic } from '../domain/conversation.js';
import type { Subscription } from '../domain/forge/subscription.js';
import type { Sweep } from '../domain/forge/sweep.js';

export interface Turn {
  id: string;
  topic: Topic;
  items: InboxItem[];
  prompt: string;
  attempt: number;
  leaseSeconds: number;
}

export interface AddedAgent {
  id: string;
  handle: string;
  role: Role;
  token: string;
  homeChannelId: string;
}

export type SubscriptionRequest = Pick<Subscription, 'provider' | 'repo' | 'kind'> &
  Partial<Pick<Subscription, 'scope' | 'number' | 'project' | 'topicId'>>;

/** The server's answer to a request that it did not carry out. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

/** The HTTP API, as one admin or agent. */
export class DoorsillClient {
  readonly #token: string;

  constructor(
    readonly url: string,
    token: string,
  ) {
    this.#token = token;
  }

  addAgent(agent: { handle: string; role?: Role; parent?: string }): Promise<AddedAgent> {
    return this.#call('POST', ['agents'], agent);
  }

  async listAgents(): Promise<RosterEntry[]> {
    return (await this.#call<{ agents: RosterEntry[] }>('GET', ['agents'])).agents;
  }

  removeAgent(handle: string): Promise<void> {
    return this.#call('DELETE', ['agents', handle]);
  }

  rotateToken(handle: string): Promise<{ handle: string; token: string }> {
    return this.#call('POST', ['agents', handle, 'token']);
  }

  /** Resolves with nothing if no work came in time. */
  takeTurn(waitSeconds = 0, signal?: AbortSignal): Promise<Turn | undefined> {
    return this.#call('POST', ['turns'], { waitSeconds }, signal);
  }

  heartbeat(turnId: string): Promise<{ cancelled: boolean }> {
    return this.#call('POST', ['turns', turnId, 'heartbeat']);
  }

  async completeTurn(turnId: string, reply?: string): Promise<void> {
    await this.#call('POST', ['turns', turnId, 'complete'], { reply });
  }

  async failTurn(turnId: string, error: string): Promise<void> {
    await this.#call('POST', ['turns', turnId, 'fail'], { error });
  }

  handOff(topicId: string, to: string): Promise<{ topic: Topic; manager: string }> {
    return this.#call('POST', ['topics', topicId, 'handoff'], { to });
  }

  subscribe(request: SubscriptionRequest): Promise<Subscription> {
    return this.#call('POST', ['subscriptions'], request);
  }

  getSubscription(id: string): Promise<Subscription> {
    return this.#call('GET', ['subscriptions', id]);
  }

  async listSubscriptions(): Promise<Subscription[]> {
    return (await this.#call<{ subscriptions: Subscription[] }>('GET', ['subscriptions'])).subscriptions;
  }

  unsubscribe(id: string): Promise<void> {
    return this.#call('DELETE', ['subscriptions', id]);
  }

  /** Resolves when a sweep that began after the call has ended. */
  reconcile(): Promise<Sweep> {
    return this.#call('POST', ['reconcile']);
  }

  /** Resolves when it has begun. */
  beginSweep(): Promise<Sweep> {
    return this.#call('POST', ['reconcile'], { wait: false });
  }

  /** Newest first. */
  async listSweeps(): Promise<Sweep[]> {
    return (await this.#call<{ sweeps: Sweep[] }>('GET', ['sweeps'])).sweeps;
  }

  async #call<Answer>(method: string, path: string[], body?: object, signal?: AbortSignal): Promise<Answer> {
    const response = await fetch(`${this.url}/api/v1/${path.map(encodeURIComponent).join('/')}`, {
      method,
      headers: { Authorization: `Bearer ${this.#token}`, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
      signal,
    });
    if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Answer;
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw new ApiError(response.status, problem.detail ?? `${this.url} answered HTTP ${response.status}.`);
  }
}
