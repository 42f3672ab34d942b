import { areRenames, renameIssue } from '../conversations/issues.js';
import type { Checked } from '../platform/postgres/claim-check.js';
import { claim } from '../platform/postgres/claim-checks.js';
import type { ForgeEvent, ReadRequest } from '../providers/forge-event.js';
import { configured } from '../providers/forges.js';
import { linkByBranch } from '../subscriptions/branches.js';
import { commitMembers, commitObservation, type Committed } from '../subscriptions/commit.js';
import { findCursorsAtHead, hasCursor } from '../subscriptions/cursors.js';
import { askForLooks } from '../subscriptions/looks.js';
import { claimReads, readForEvents } from '../subscriptions/read-for-events.js';
import { type Source, vetMember, vetObservation } from '../subscriptions/vet.js';
import type { Dependencies } from './dependencies.js';

export interface Applied {
  toWake: string[];
  /** Absent from the histories of earlier releases. */
  topicIds?: string[];
  /** These are how a delivery is traced to its acknowledgements. */
  notificationIds: string[];
}

export interface ForgeEventActivities {
  /** Safe to repeat: a snapshot that has taken an observation finds no change in it the second time. */
  applyEvent(event: Checked<ForgeEvent>, deliveryId?: string): Promise<Applied & { reads: ReadRequest[] }>;
  /** `next` is the read to make after this one, if any. Safe to repeat, for the same reason. */
  readAfterEvent(request: ReadRequest): Promise<Applied & { lagging: boolean; next?: ReadRequest }>;
}

export function createForgeEventActivities({ db, forges, log, metrics }: Dependencies): ForgeEventActivities {
  /** Nothing if nobody subscribes: vetting can cost a request. */
  async function sourceFor(
    { provider, repo = '', isPublic }: ForgeEvent,
    artifactId: string,
  ): Promise<Source | undefined> {
    if (isPublic && !(await hasCursor(db, provider, artifactId))) return undefined;
    return { db, provider, repo, isPublic, reader: configured(forges.readers, provider) };
  }

  async function commitArtifact(event: ForgeEvent): Promise<Committed | undefined> {
    const { provider, artifact } = event;
    const source = artifact && (await sourceFor(event, artifact.id));
    if (!source) return undefined;
    const observation = await vetObservation(source, artifact.observation);
    return commitObservation(db, { provider, scope: 'artifact', artifactId: artifact.id }, observation);
  }

  /** The new title is vetted like any other text, since agents are shown it. */
  async function commitRename(event: ForgeEvent): Promise<void> {
    const { provider, repo = '', isPublic, artifact } = event;
    if (!artifact || !(await areRenames(db, [event]))[0]) return;
    const source = { db, provider, repo, isPublic, reader: configured(forges.readers, provider) };
    await renameIssue(db, event, await vetObservation(source, artifact.observation));
  }

  async function commitArrival(event: ForgeEvent): Promise<Committed | undefined> {
    const { provider, arrival } = event;
    const source = arrival && (await sourceFor(event, arrival.containerId));
    if (!source) return undefined;
    const key = { provider, scope: 'container', artifactId: arrival.containerId, kind: arrival.kind } as const;
    return commitMembers(db, key, await vetMember(source, arrival.member));
  }

  async function readsFor(
    { repoId, artifact, checks }: ForgeEvent,
    committed: Committed | undefined,
  ): Promise<ReadRequest[]> {
    if (committed && (committed.tied || artifact?.doubtful)) {
      return [{ cursorId: committed.cursorId, part: 'whole', notBefore: artifact?.observation.at }];
    }
    const cursorIds = repoId && checks ? await findCursorsAtHead(db, repoId, checks.headSha) : [];
    return cursorIds.map((cursorId) => ({ cursorId, part: 'checks', finishedSuiteId: checks?.finishedSuiteId }));
  }

  /** Returns the topics whose pull requests the event gives cause to look at. */
  async function askForLooksAfter({ repoId, movedBranch, bearsOnMerge, artifact }: ForgeEvent): Promise<string[]> {
    if (repoId && movedBranch) return askForLooks(db, { repoId, base: movedBranch });
    return repoId && bearsOnMerge && artifact ? askForLooks(db, { repoId, artifactId: artifact.id }) : [];
  }

  return {
    async applyEvent(checked, reader) {
      const event = await claim(db, checked);
      const { provider, name, subject, arrival, unreadable } = event;
      if (unreadable) log.warn({ provider, event: name, subject }, `A read stands in for this webhook. ${unreadable}`);
      await commitRename(event);
      const ofArtifact = await commitArtifact(event);
      const commits = [ofArtifact, await commitArrival(event)].filter((committed) => committed !== undefined);
      const linked = event.repoId && arrival && (await linkByBranch(db, event.repoId, arrival.member));
      const reads = linked ? [{ cursorId: linked, part: 'whole' } as const] : await readsFor(event, ofArtifact);

      const changes = commits.flatMap((committed) => committed.changes.map(({ notice }) => notice.change));
      const subscribers = commits.reduce((sum, committed) => sum + committed.subscribers, 0);
      const outcome =
        changes.length > 0 ? 'notified' : reads.length > 0 ? 'needs_read' : subscribers > 0 ? 'no_change' : 'unmatched';
      metrics.forgeEvents.inc({ provider, outcome });
      metrics.subscribersMatched.inc({ provider }, subscribers);
      for (const change of changes) metrics.changes.inc({ change, source: 'webhook' });
      log.info({ provider, event: name, subject, outcome, subscribers, changes }, 'Forge event');
      const notificationIds = commits.flatMap((committed) => committed.notificationIds);
      return {
        toWake: commits.flatMap(({ toWake }) => toWake),
        // All are in one repository, so one of them is enough to wake its workflow.
        topicIds: [...commits.flatMap(({ topicIds }) => topicIds), ...(await askForLooksAfter(event)).slice(0, 1)],
        notificationIds,
        reads: await claimReads(db, reads, reader),
      };
    },

    async readAfterEvent(request) {
      const { refreshed, lagging, next } = await readForEvents(db, forges.readers, request);
      const { toWake = [], topicIds, notificationIds = [], changes = [], subscribers } = refreshed ?? {};
      const kinds = changes.map(({ notice }) => notice.change);
      for (const change of kinds) metrics.changes.inc({ change, source: 'webhook' });
      log.info(
        { cursorId: request.cursorId, part: request.part, lagging, subscribers, changes: kinds },
        'Read after event',
      );
      return { toWake, topicIds, notificationIds, lagging, next };
    },
  };
}
