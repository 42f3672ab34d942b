import { z } from 'zod';
import { ifRefused } from '../../platform/failures.js';
import type { ArtifactCursor, ArtifactReading, Cursor, ForgeReader, OnListFailure, Tally } from '../reader.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { readFingerprints } from './fingerprints.js';
import { ownershipCheck } from './identity.js';
import { isWhereItWas, locate } from './locate.js';
import { memberOf } from './normalise.js';
import { nameWasReused, readIssue, readPullRequest } from './read-artifact.js';
import { readChecks } from './read-checks.js';
import { requiredChecksReader } from './required-checks.js';
import * as shapes from './shapes.js';
import { withSignedImages } from './signed-images.js';
import { writeAccessCheck } from './trust.js';

const listing = z.array(shapes.issue);
export function createGitHubReader(github: GitHub, reviewer = github, trustedAuthors: string[] = []): ForgeReader {
  const identities = [...new Set([github, reviewer])].map(ownershipCheck);
  const readsFor = ({ repo, etags }: Cursor, tally: Tally, client = github): ConditionalReads =>
    new ConditionalReads(client, repo, etags, tally);

  const requiredOn = requiredChecksReader(github);
  function read(
    cursor: ArtifactCursor,
    tally: Tally,
    client: GitHub,
    onFailure?: OnListFailure,
  ): Promise<ArtifactReading> {
    const reads = readsFor(cursor, tally, client);
    if (cursor.kind === 'issue') return readIssue(reads, cursor, onFailure);
    return readPullRequest(reads, cursor, (base) => requiredOn(cursor.repo, base, tally), onFailure);
  }

  return {
    locate: (wanted) => locate(github, wanted),
    isWhereItWas: (target) => isWhereItWas(github, target),
    mayWrite: writeAccessCheck(github, trustedAuthors),
    async isOurs(repo, by) {
      // An App that is not installed on a repository has written nothing there.
      for (const isOurs of identities) if (await isOurs(repo, by).catch(ifRefused(false))) return true;
      return false;
    },
    fingerprints: (cursors, tally) => readFingerprints(github, cursors, tally),
    readArtifact: (cursor, tally, onListFailure) => read(cursor, tally, github, onListFailure),
    readWithImages: (cursor, tally) => read(cursor, tally, withSignedImages(github)),

    async readChecks(cursor, headSha, tally) {
      const reads = readsFor(cursor, tally);
      const { base, state } = cursor.snapshot.fields;
      const required = await requiredOn(cursor.repo, state?.state === 'open' ? base : undefined, tally);
      const { checks, unfinishedSuiteIds } = await readChecks(reads, headSha, required);
      return { observation: { at: 0, fields: {}, checks }, etags: reads.etags, unfinishedSuiteIds };
    },

    async readContainer(cursor, tally) {
      const { kind, artifactId, repo, snapshot } = cursor;
      const isFirst = snapshot.oldThrough === undefined;
      const reads = readsFor(cursor, tally);
      const path = `/${kind === 'issue' ? 'issues' : 'pulls'}?state=all&sort=created&direction=desc`;
      const { entries, highest } = await reads.newest(path, listing, (number) => isFirst || number <= snapshot.floor);
      // A list does not say whose it is, and a former name can pass to another repository.
      const home =
        entries.length > 0
          ? await reads.get('', shapes.repository)
          : { id: artifactId, full_name: repo, private: true };
      if (home.id !== artifactId) throw nameWasReused(cursor);
      // The list of issues includes pull requests. A first read lists them too, since another may commit before it.
      const ofKind = entries.filter((entry) => kind === 'pull_request' || !entry.pull_request);
      const members = ofKind.map((entry) => memberOf(home, entry)).reverse();
      const isPublic = shapes.isPublic(home);
      return { members, isPublic, highest, oldThrough: highest, etags: reads.etags };
    },
  };
}
