import type { Checked } from '../platform/postgres/claim-check.js';
import { Refusal } from '../platform/failures.js';
import type { ForgeEvent, ReadRequest } from '../providers/forge-event.js';
import { configured } from '../forge/forges.js';
import { refresh } from '../subscriptions/refresh.js';
import { type Source, vetMember, vetObservation } from '../subscriptions/vet.js';
import { claim } from '../platform/postgres/claim-checks.js';
import { linkByBranch } from '../subscriptions/branches.js';
import { commitMembers, commitObservation, type Committed } from '../subscriptions/commit.js';
import { findCursorsAtHead, hasCursor } from '../subscriptions/cursors.js';
import type { Dependencies } from './dependencies.js';

interface Applied {
  toWake: string[];
  /** In the workflow's history, these are how a delivery is traced to its acknowledgements. */
  notificationIds: string[];
}

export interface ForgeEventActivities {
  /** Safe to repeat: a snapshot that has taken an observation finds no change in it the second time. */
  applyEvent(event: Checked<ForgeEvent>): Promise<Applied & { reads: ReadRequest[] }>;
  /** Safe to repeat, for the same reason. */
  readAfterEvent(request: ReadRequest): Promise<Applied & { lagging: boolean }>;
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

  return {
    async applyEvent(checked) {
      const event = await claim(db, checked);
      const { provider, name, subject, arrival } = event;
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
      return { toWake: commits.flatMap(({ toWake }) => toWake), notificationIds, reads };
    },

    async readAfterEvent(request) {
      try {
        const {
          toWake = [],
          notificationIds = [],
          lagging = false,
          changes = [],
          subscribers,
        } = (await refresh(db, forges.readers, request)) ?? {};
        for (const { notice } of changes) metrics.changes.inc({ change: notice.change, source: 'webhook' });
        log.info(
          { ...request, lagging, subscribers, changes: changes.map(({ notice }) => notice.change) },
          'Read after event',
        );
        return { toWake, notificationIds, lagging };
      } catch (error) {
        // REST can answer 404 for what a webhook has just told of.
        if (error instanceof Refusal && error.kind === 'not-found')
          return { toWake: [], notificationIds: [], lagging: true };
        throw error;
      }
    },
  };
}
