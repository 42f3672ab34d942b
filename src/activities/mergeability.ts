import { lookAtPullRequests } from '../subscriptions/look-at-pull-requests.js';
import { nextLookInMs } from '../subscriptions/looks.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';

export interface MergeabilityActivities {
  /** How long it is until a pull request of the repository is due: null if none will be. It only reads. */
  nextLook(repoId: string): Promise<number | null>;
  /** Safe to repeat: a snapshot that has taken an answer finds no change in it the second time. */
  lookAtPullRequests(repoId: string): Promise<void>;
}

export function createMergeabilityActivities({ db, temporal, forges, metrics }: Dependencies): MergeabilityActivities {
  return {
    nextLook: (repoId) => nextLookInMs(db, repoId),

    async lookAtPullRequests(repoId) {
      const commits = await lookAtPullRequests(db, forges, repoId);
      for (const { notice } of commits.flatMap(({ changes }) => changes))
        metrics.changes.inc({ change: notice.change, source: 'webhook' });
      await wakeWorkflows(db, temporal, {
        subscriptionIds: commits.flatMap(({ toWake }) => toWake),
        topicIds: commits.flatMap(({ topicIds }) => topicIds),
      });
    },
  };
}
