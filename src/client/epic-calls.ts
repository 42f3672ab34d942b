import type { Epic, EpicSummary } from '../routing/epics/view.js';
import { WaitCalls } from './wait-calls.js';

/** Adds epics. Each is named by its parent issue's identifier or UUID. */
export class EpicCalls extends WaitCalls {
  /** Those that have not ended first. With a topic, those whose parent or sub-issue is its issue. */
  async listEpics(query: { topicId?: string; limit?: number } = {}): Promise<EpicSummary[]> {
    return (await this.call<{ epics: EpicSummary[] }>('GET', ['epics'], { query })).epics;
  }

  getEpic(issue: string): Promise<Epic> {
    return this.call('GET', ['epics', issue]);
  }

  /** Has the epic go on without one of its sub-issues. */
  async skipChild(issue: string, child: string): Promise<void> {
    await this.call('POST', ['epics', issue, 'skip'], { body: { child } });
  }
}
