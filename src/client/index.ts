import type { Role, RosterEntry } from '../accounts/account.js';
import type { Alert } from '../providers/linear/alerts.js';
import type { Sweep } from '../subscriptions/sweep.js';
import type { RoutingRule } from '../domain/routing.js';
import { WorkspaceCalls } from './workspace-calls.js';

export type { RosterEntry } from '../accounts/account.js';
export type { Ask, Question } from '../conversations/ask.js';
export type { InboxItem, PostedMessage, Topic, TopicSummary } from '../conversations/topic.js';
export type { Notification } from '../subscriptions/notification.js';
export type { Subscription } from '../subscriptions/subscription.js';
export type { Sweep } from '../subscriptions/sweep.js';
export type { Delivery, Moment, OverdueSubscription, ParkedItem, Retry, Work } from '../operations/work.js';
export type { RoutingRule } from '../domain/routing.js';
export type { SignIn, SignInProblem } from '../accounts/sign-in.js';
export type { LogEntry, PlanStep, ToolCall, TurnSummary } from '../turns/log-entry.js';
export type { Change, Channel, TopicContext, TopicNotification, WatchedArtifact } from '../subscriptions/context.js';
export type { SubscriptionRequest, Turn } from './agent-calls.js';
export { ApiError } from './http.js';
export type { DeliveryQuery } from './operations-calls.js';

export interface AddedAgent {
  id: string;
  handle: string;
  role: Role;
  token: string;
  homeChannelId: string;
}

export interface User {
  id: string;
  handle: string;
  admin: boolean;
}

/** The HTTP API, as one admin, user or agent. The server refuses what the token is not for. */
export class DoorsillClient extends WorkspaceCalls {
  addAgent(agent: { handle: string; role?: Role; parent?: string }): Promise<AddedAgent> {
    return this.call('POST', ['agents'], { body: agent });
  }

  async listAgents(): Promise<RosterEntry[]> {
    return (await this.call<{ agents: RosterEntry[] }>('GET', ['agents'])).agents;
  }

  removeAgent(handle: string): Promise<void> {
    return this.call('DELETE', ['agents', handle]);
  }

  rotateToken(handle: string): Promise<{ handle: string; token: string }> {
    return this.call('POST', ['agents', handle, 'token']);
  }

  /** With null, the agent may use every repository and team. */
  async limitAgent(handle: string, limits: { repos?: string[]; teams?: string[] } | null): Promise<void> {
    await this.call(limits ? 'PUT' : 'DELETE', ['agents', handle, 'limits'], { body: limits ?? undefined });
  }

  addUser(user: { handle: string; admin?: boolean }): Promise<User & { token: string }> {
    return this.call('POST', ['users'], { body: user });
  }

  async listUsers(): Promise<User[]> {
    return (await this.call<{ users: User[] }>('GET', ['users'])).users;
  }

  setAdmin(handle: string, admin: boolean): Promise<User> {
    return this.call('PUT', ['users', handle], { body: { admin } });
  }

  removeUser(handle: string): Promise<void> {
    return this.call('DELETE', ['users', handle]);
  }

  rotateUserToken(handle: string): Promise<{ handle: string; token: string }> {
    return this.call('POST', ['users', handle, 'token']);
  }

  setRoute(rule: Pick<RoutingRule, 'kind' | 'name' | 'to'>): Promise<RoutingRule> {
    return this.call('POST', ['routes'], { body: rule });
  }

  async listRoutes(): Promise<RoutingRule[]> {
    return (await this.call<{ rules: RoutingRule[] }>('GET', ['routes'])).rules;
  }

  removeRoute(id: string): Promise<void> {
    return this.call('DELETE', ['routes', id]);
  }

  explainRoute(issue: string): Promise<{ placed: boolean; agent: string; reason: string; topicId?: string }> {
    return this.call('GET', ['routes', 'why'], { query: { issue } });
  }

  async listAlerts(): Promise<(Alert & { raisedAt: string })[]> {
    return (await this.call<{ alerts: (Alert & { raisedAt: string })[] }>('GET', ['alerts'])).alerts;
  }

  dismissAlert(id: string): Promise<void> {
    return this.call('DELETE', ['alerts', id]);
  }

  /** Resolves when a sweep that began after the call has ended. */
  reconcile(): Promise<Sweep> {
    return this.call('POST', ['reconcile']);
  }

  /** Resolves when it has begun. */
  beginSweep(): Promise<Sweep> {
    return this.call('POST', ['reconcile'], { body: { wait: false } });
  }

  /** Newest first. */
  async listSweeps(): Promise<Sweep[]> {
    return (await this.call<{ sweeps: Sweep[] }>('GET', ['sweeps'])).sweeps;
  }
}
