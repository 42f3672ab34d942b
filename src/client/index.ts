import type { Role, RosterEntry as ListedAgent } from '../accounts/account.js';
import type { TopicWork } from '../conversations/topic.js';
import type { Alert } from '../platform/alert.js';
import type { Readiness } from '../platform/shared/readiness.js';
import type { RoutingRule, SetRule } from '../routing/rule.js';
import type { OpenPullRequest } from '../subscriptions/read-readiness.js';
import type { Sweep } from '../subscriptions/sweep.js';
import type { AgentState } from '../turns/budget.js';
import { WorkspaceCalls } from './workspace-calls.js';

export type { Ask, Question } from '../conversations/ask.js';
export type { PostedMessage, Topic, TopicSummary, Usage } from '../conversations/topic.js';
export type { Notification } from '../subscriptions/notification.js';
export type { Subscription } from '../subscriptions/subscription.js';
export type { Sweep } from '../subscriptions/sweep.js';
export type { Delivery, Moment, OverdueSubscription, ParkedItem, Retry, Work } from '../operations/work.js';
export type { UnreadTopics } from '../conversations/read-marks.js';
export type { RoutingRule } from '../routing/rule.js';
export type { SignIn, SignInProblem } from '../accounts/sign-in.js';
export type { LogEntry, ToolCall, TurnSummary } from '../turns/log-entry.js';
export type { Change } from '../conversations/change.js';
export type { Channel } from '../accounts/channel.js';
export type { PlanStep } from '../status/update.js';
export type { OwnPullRequest, TopicContext, TopicNotification, WatchedArtifact } from '../subscriptions/context.js';
export type { OpenPullRequest, Readiness };
export type { Epic, EpicIssue, EpicSummary } from '../routing/epics/view.js';
export type { Job } from '../operations/job.js';
export type { Destination as NoticeDestination } from '../operations/notices/destination.js';
export type { Need } from '../platform/shared/needs.js';
export type { Waiting, WaitKind } from '../status/waiting.js';
export type { Budget } from '../turns/budget.js';
export type { UsageQuery, UsageRow } from '../turns/usage.js';
export type { Wait } from '../turns/wait.js';
export type { InboxItem } from '../turns/turn.js';
export type { Push } from '../writes/gateway/push.js';
export type { Deferral, Gateway, SubscriptionRequest, Turn, UsageReport } from './agent-calls.js';
export type { Runner, RunnerAbout } from '../accounts/runner.js';
export type { TopicFile } from '../conversations/files/file.js';
export type { TopicWork } from '../conversations/topic.js';
export type { TurnWork, WorkRepo } from '../turns/work.js';
export { fileMarkdown, type StoredFile } from '../platform/shared/files.js';
export type { FigureName, Figures, Insights, InsightsQuery, InsightTopics } from '../platform/shared/insights.js';
export type { ListPath, Page } from '../platform/shared/lists.js';
export type { ItemOf, ListQuery } from './lists.js';
export { ApiError } from './http.js';
export type { DeliveryQuery } from './operations-calls.js';

export type RosterEntry = ListedAgent & AgentState;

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

  setRoute(
    rule: Omit<RoutingRule, 'id' | 'linearIds' | 'to'> & { to?: string; mustBeNew?: boolean },
  ): Promise<SetRule> {
    return this.call('POST', ['routes'], { body: rule });
  }

  async listRoutes(): Promise<RoutingRule[]> {
    return (await this.call<{ rules: RoutingRule[] }>('GET', ['routes'])).rules;
  }

  removeRoute(id: string): Promise<void> {
    return this.call('DELETE', ['routes', id]);
  }

  explainRoute(
    issue: string,
  ): Promise<TopicWork & { placed: boolean; agent: string; reason: string; topicId?: string }> {
    return this.call('GET', ['routes', 'why'], { query: { issue } });
  }

  async listPullRequests(state?: Readiness['state']): Promise<OpenPullRequest[]> {
    return (await this.call<{ pullRequests: OpenPullRequest[] }>('GET', ['pull-requests'], { query: { state } }))
      .pullRequests;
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
