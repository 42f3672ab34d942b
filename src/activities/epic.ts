import { promptDelivery } from '../ingress/delivery.js';
import { startDelivery } from '../ingress/start-delivery.js';
import { Refusal, Unavailable } from '../platform/failures.js';
import { checkIn } from '../platform/postgres/claim-checks.js';
import type { IssueChange } from '../providers/issue-graph.js';
import type { OriginEvent } from '../providers/origin-event.js';
import { Outage } from '../providers/outage.js';
import { advanceEpic } from '../routing/epics/advance-epic.js';
import { advanceBlocked } from '../routing/epics/blockers.js';
import { noteIssueChange, noteTrouble } from '../routing/epics/graphs.js';
import type { Advance, NextSteps } from '../routing/epics/next-steps.js';
import { readGraph } from '../routing/epics/read-graph.js';
import { restackChildren } from '../routing/epics/restack.js';
import { startChildren } from '../routing/epics/start-children.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';
import { failuresToStall, reportStall } from './outage-interceptor.js';

/** Each call to a provider returns how long to wait before the next: zero unless it failed. */
export interface EpicActivities {
  /** Safe to repeat: each decides anew from the rows. */
  advanceEpic(issueId: string): Promise<NextSteps>;
  advanceBlocked(issueId: string): Promise<NextSteps>;
  /** Safe to repeat: it stores what the tracker says now. */
  readGraph(issueId: string): Promise<number>;
  /** Safe to repeat: a start is recorded before its session is opened, and a second try looks for that session. */
  startChildren(issueId: string): Promise<number>;
  /** Safe to repeat: a child that has been told has its new base. */
  restack(issueId: string): Promise<number>;
  /** Safe to repeat: it only asks for a read. */
  noteIssueChange(change: IssueChange): Promise<void>;
}

export function createEpicActivities({ db, temporal, forges, epics: settings, log }: Dependencies): EpicActivities {
  const reader = { db, graphs: forges.tracker.graphs };
  const wake = (toWake: WorkflowsToWake): Promise<void> => wakeWorkflows(db, temporal, toWake);

  async function advanced({ next, toWake }: Advance): Promise<NextSteps> {
    await wake(toWake);
    return next;
  }

  /** The failure is kept where people see what the epic waits for. */
  async function attempt(issueId: string, call: Promise<void>): Promise<number> {
    try {
      await call;
      return await noteTrouble(db, issueId, null);
    } catch (error) {
      if (!(error instanceof Unavailable || error instanceof Refusal)) throw error;
      log.warn({ issueId }, `An issue's links could not be followed. ${error.message}`);
      const failures = await noteTrouble(db, issueId, error.message);
      if (error instanceof Outage && failures >= failuresToStall) await reportStall(temporal, error.provider);
      const backOffMs = Math.min(2 ** failures, 300) * 1000;
      return Math.max(backOffMs, (error instanceof Unavailable && error.retryAfterMs) || 0);
    }
  }

  async function deliver(event: OriginEvent): Promise<void> {
    const start = { ...promptDelivery(event, await checkIn(db, event)), type: 'ownSessionDelivery' };
    await startDelivery(temporal, `opened/${event.sessionId}`, start);
  }

  return {
    advanceEpic: async (issueId) => advanced(await advanceEpic(db, issueId, settings)),
    advanceBlocked: async (issueId) => advanced(await advanceBlocked(db, issueId, settings)),
    readGraph: (issueId) => attempt(issueId, readGraph(reader, issueId)),
    startChildren: (issueId) => attempt(issueId, startChildren({ ...reader, forges, settings, deliver }, issueId)),
    restack: (issueId) => attempt(issueId, restackChildren(db, forges, issueId).then(wake)),
    noteIssueChange: async (change) => wake({ topicIds: await noteIssueChange(db, change) }),
  };
}
