import type { Runner } from '../accounts/runner.js';
import type { Ask } from '../conversations/ask.js';
import type { PostedMessage, Said, Topic, TopicSummary, TopicWork } from '../conversations/topic.js';
import type { LogPage, TurnSummary } from '../turns/log-entry.js';
import type { Push } from '../writes/gateway/push.js';
import { FileCalls } from './file-calls.js';

export type TopicQuery = {
  name?: string;
  channelId?: string;
  search?: string;
  held?: 'stopped' | 'cap';
  limit?: number;
};

/** Adds what people do in topics. */
export class TopicCalls extends FileCalls {
  async listTopics(query: TopicQuery = {}): Promise<TopicSummary[]> {
    return (await this.call<{ topics: TopicSummary[] }>('GET', ['topics'], { query })).topics;
  }

  getTopic(id: string, signal?: AbortSignal): Promise<TopicSummary> {
    return this.call('GET', ['topics', id], { signal });
  }

  async listMessages(
    topicId: string,
    query: { before?: number; after?: number; limit?: number } = {},
  ): Promise<PostedMessage[]> {
    return (await this.call<{ messages: PostedMessage[] }>('GET', ['topics', topicId, 'messages'], { query })).messages;
  }

  /** A person's message closes the agent's question, unless `keepAsk` is set. */
  postMessage(
    topicId: string,
    text: string,
    clientRequestId?: string,
    options: { keepAsk?: boolean } = {},
  ): Promise<{ id: string; topicId: string }> {
    return this.call('POST', ['topics', topicId, 'messages'], { body: { text, clientRequestId, ...options } });
  }

  /** The caller's message with this request ID, if it has arrived. */
  async findSentMessage(clientRequestId: string): Promise<Said | null> {
    return (await this.call<{ message: Said | null }>('GET', ['messages', 'sent', clientRequestId])).message;
  }

  /** Offers a dropped message again, and resumes its topic. Resolves with whether it was dropped. */
  async resendMessage(topicId: string, messageId: string): Promise<boolean> {
    return (await this.call<{ resent: boolean }>('POST', ['topics', topicId, 'messages', messageId, 'resend'])).resent;
  }

  startTopic(
    agent: string,
    name: string,
    text: string,
    clientRequestId?: string,
    options: { repos?: string[]; profile?: string; mustBeNew?: boolean } = {},
  ): Promise<{ id: string; topicId: string }> {
    return this.call('POST', ['topics'], { body: { agent, name, text, clientRequestId, ...options } });
  }

  /** From the topic's next turn on. What is left out stays. */
  setTopicWork(id: string, work: { repos?: string[]; profile?: string | null }): Promise<TopicWork> {
    return this.call('PUT', ['topics', id, 'work'], { body: work });
  }

  /** Those that are alive. */
  async listRunners(): Promise<Runner[]> {
    return (await this.call<{ runners: Runner[] }>('GET', ['runners'])).runners;
  }

  async stopTopic(id: string): Promise<void> {
    await this.call('POST', ['topics', id, 'stop']);
  }

  /** Cancels the turn that a person's message is queued behind. Resolves with whether there was one. */
  async interruptTopic(id: string): Promise<boolean> {
    return (await this.call<{ interrupted: boolean }>('POST', ['topics', id, 'interrupt'])).interrupted;
  }

  handOff(topicId: string, to: string): Promise<{ topic: Topic; manager: string }> {
    return this.call('POST', ['topics', topicId, 'handoff'], { body: { to } });
  }

  /** Those through the git gateway, with an entry for each ref. Newest first. */
  async listPushes(topicId: string): Promise<Push[]> {
    return (await this.call<{ pushes: Push[] }>('GET', ['topics', topicId, 'pushes'])).pushes;
  }

  async listTurns(topicId: string): Promise<TurnSummary[]> {
    return (await this.call<{ turns: TurnSummary[] }>('GET', ['topics', topicId, 'turns'])).turns;
  }

  /** All that has changed since the version `after`, read a megabyte at a time. */
  async readLog(turnId: string, after?: number): Promise<LogPage['entries']> {
    const entries: LogPage['entries'] = [];
    let page: string | undefined;
    do {
      const answer = await this.call<LogPage>('GET', ['turns', turnId, 'log'], {
        query: { after, page, bytes: 1_000_000 },
      });
      entries.push(...answer.entries);
      page = answer.nextPage;
    } while (page);
    return entries;
  }

  async listAsks(): Promise<(Ask & { topic: string })[]> {
    return (await this.call<{ asks: (Ask & { topic: string })[] }>('GET', ['asks'])).asks;
  }

  answerAsk(id: string, answers: string[]): Promise<Ask> {
    return this.call('POST', ['asks', id, 'answer'], { body: { answers } });
  }
}
