import type { Channel } from '../accounts/channel.js';
import type { SignIn } from '../accounts/sign-in.js';
import type { UnreadTopics } from '../conversations/read-marks.js';
import type { FoundMessage } from '../conversations/topic.js';
import type { Insights, InsightsQuery, InsightTopics, InsightTopicsQuery } from '../platform/shared/insights.js';
import type { TopicContext, TopicNotification } from '../subscriptions/context.js';
import { OperationsCalls } from './operations-calls.js';

/** Adds what the web app shows around a conversation, its insights and its sign-ins. */
export class WorkspaceCalls extends OperationsCalls {
  async listChannels(): Promise<Channel[]> {
    return (await this.call<{ channels: Channel[] }>('GET', ['channels'])).channels;
  }

  /** With no times, for the last 30 days. */
  readInsights(query: InsightsQuery = {}): Promise<Insights> {
    return this.call('GET', ['insights'], { query });
  }

  /** The topics behind one figure, the greatest first. */
  listInsightTopics(query: InsightTopicsQuery): Promise<InsightTopics> {
    return this.call('GET', ['insights', 'topics'], { query });
  }

  getContext(topicId: string): Promise<TopicContext> {
    return this.call('GET', ['topics', topicId, 'context']);
  }

  async listNotifications(
    topicId: string,
    query: { since?: string; until?: string; limit?: number } = {},
  ): Promise<TopicNotification[]> {
    const path = ['topics', topicId, 'notifications'];
    return (await this.call<{ notifications: TopicNotification[] }>('GET', path, { query })).notifications;
  }

  /** With `days`, only the topics that were active within so many. */
  async listUnread(days?: number): Promise<UnreadTopics> {
    const { topics, total } = await this.call<UnreadTopics>('GET', ['unread'], { query: { days } });
    return { topics, total };
  }

  markRead(topicId: string, position: number): Promise<void> {
    return this.call('PUT', ['topics', topicId, 'read'], { body: { position } });
  }

  async searchMessages(search: string, limit?: number): Promise<FoundMessage[]> {
    return (await this.call<{ messages: FoundMessage[] }>('GET', ['messages'], { query: { search, limit } })).messages;
  }

  /** It works once, and replaces the user's last link. */
  async makeSignInLink(handle: string): Promise<string> {
    return (await this.call<{ link: string }>('POST', ['users', handle, 'link'])).link;
  }

  async listSignIns(): Promise<SignIn[]> {
    return (await this.call<{ signIns: SignIn[] }>('GET', ['sign-ins'])).signIns;
  }

  revokeSignIn(id: string): Promise<void> {
    return this.call('DELETE', ['sign-ins', id]);
  }

  signOutUser(handle: string): Promise<void> {
    return this.call('DELETE', ['users', handle, 'sign-ins']);
  }
}
