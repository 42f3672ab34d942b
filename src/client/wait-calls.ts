import type { Job, NewJob } from '../operations/job.js';
import type { Budget } from '../turns/budget.js';
import type { UsageQuery, UsageRow } from '../turns/usage.js';
import type { Wait } from '../turns/wait.js';
import { TopicCalls } from './topic-calls.js';

/** Adds when work runs and what it may cost: waits, budgets and jobs. */
export class WaitCalls extends TopicCalls {
  /** Those of whole agents first, then the oldest. With a topic, only its own. */
  async listWaits(query: { topicId?: string; kind?: Wait['kind']; limit?: number } = {}): Promise<Wait[]> {
    return (await this.call<{ waits: Wait[] }>('GET', ['waits'], { query })).waits;
  }

  /** Does now what the wait's timer would. */
  async tryNow(waitId: string): Promise<void> {
    await this.call('POST', ['waits', waitId, 'try']);
  }

  cancelReminder(id: string): Promise<void> {
    return this.call('DELETE', ['reminders', id]);
  }

  async pauseAgent(handle: string, reason?: string): Promise<void> {
    await this.call('POST', ['agents', handle, 'pause'], { body: { reason } });
  }

  async resumeAgent(handle: string): Promise<void> {
    await this.call('POST', ['agents', handle, 'resume']);
  }

  async readUsage(query: UsageQuery = {}): Promise<UsageRow[]> {
    return (await this.call<{ usage: UsageRow[] }>('GET', ['usage'], { query: { ...query } })).usage;
  }

  /** What is left out stays, and null lifts a limit. */
  setBudget(handle: string, budget: Partial<Budget>): Promise<Budget & { warning?: string }> {
    return this.call('PUT', ['agents', handle, 'budget'], { body: budget });
  }

  /** With null, the topic has its agent's budget again. */
  async setTopicBudget(topicId: string, usd: number | null): Promise<void> {
    await this.call('PUT', ['topics', topicId, 'budget'], { body: { usd } });
  }

  addJob(job: Omit<NewJob, 'timeZone'> & { timeZone?: string }): Promise<Job> {
    return this.call('POST', ['jobs'], { body: job });
  }

  async listJobs(): Promise<Job[]> {
    return (await this.call<{ jobs: Job[] }>('GET', ['jobs'])).jobs;
  }

  async pauseJob(name: string): Promise<void> {
    await this.call('POST', ['jobs', name, 'pause']);
  }

  async resumeJob(name: string): Promise<void> {
    await this.call('POST', ['jobs', name, 'resume']);
  }

  runJob(name: string): Promise<{ topicId: string }> {
    return this.call('POST', ['jobs', name, 'run']);
  }

  removeJob(name: string): Promise<void> {
    return this.call('DELETE', ['jobs', name]);
  }
}
