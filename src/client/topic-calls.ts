import type { Ask } from '../conversations/ask.js';
import type { PostedMessage, Topic, TopicSummary } from '../conversations/topic.js';
import type { LogEntry, TurnSummary } from '../turns/log-entry.js';
import { AgentCalls } from './agent-calls.js';

export type TopicQuery = {
  name?: string;
  channelId?: string;
  search?: string;
  held?: 'stopped' | 'cap';
  limit?: number;
};

/** Adds what people do in topics. */
export class TopicCalls extends AgentCalls {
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

  postMessage(topicId: string, text: string, clientRequestId?: string): Promise<{ id: string; topicId: string }> {
    return this.call('POST', ['topics', topicId, 'messages'], { body: { text, clientRequestId } });
  }

  startTopic(
    agent: string,
    name: string,
    text: string,
    clientRequestId?: string,
  ): Promise<{ id: string; topicId: string }> {
    return this.call('POST', ['topics'], { body: { agent, name, text, clientRequestId } });
  }

  async stopTopic(id: string): Promise<void> {
    await this.call('POST', ['topics', id, 'stop']);
  }

  handOff(topicId: string, to: string): Promise<{ topic: Topic; manager: string }> {
    return this.call('POST', ['topics', topicId, 'handoff'], { body: { to } });
  }

  async listTurns(topicId: string): Promise<TurnSummary[]> {
    return (await this.call<{ turns: TurnSummary[] }>('GET', ['topics', topicId, 'turns'])).turns;
  }

  async readLog(turnId: string, after?: number): Promise<(LogEntry & { version: number })[]> {
    return (
      await this.call<{ entries: (LogEntry & { version: number })[] }>('GET', ['turns', turnId, 'log'], {
        query: { after },
      })
    ).entries;
  }

  async listAsks(): Promise<(Ask & { topic: string })[]> {
    return (await this.call<{ asks: (Ask & { topic: string })[] }>('GET', ['asks'])).asks;
  }

  answerAsk(id: string, answers: string[]): Promise<Ask> {
    return this.call('POST', ['asks', id, 'answer'], { body: { answers } });
  }
}
