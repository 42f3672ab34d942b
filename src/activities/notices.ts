import { activityInfo } from '@temporalio/activity';
import { type Gathered, gatherNotice } from '../operations/notices/gather.js';
import { type NoticeOutcome, sendNotice } from '../operations/notices/send.js';
import type { Dependencies } from './dependencies.js';

export interface NoticeActivities {
  /** Safe to repeat: a destination has one notice at a time, and a repeat finds it. */
  gatherNotice(destinationId: string): Promise<Gathered>;
  /** A repeat sends nothing once the answer is recorded. Before that it sends a copy, under the same `webhook-id`. */
  sendNotice(noticeId: string): Promise<NoticeOutcome>;
}

export function createNoticeActivities({ db, appUrl, noticeSeconds }: Dependencies): NoticeActivities {
  return {
    gatherNotice: (destinationId) => gatherNotice(db, destinationId, noticeSeconds * 1000),
    sendNotice: (noticeId) => sendNotice(db, noticeId, appUrl, activityInfo().attempt),
  };
}
