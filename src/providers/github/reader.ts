import { z } from 'zod';
import type { Cursor, ForgeReader, Tally } from '../reader.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { ifRefused } from './errors.js';
import { ownershipCheck } from './identity.js';
import { locate } from './locate.js';
import { memberOf } from './normalise.js';
import { readPulses } from './fingerprints.js';
import { nameWasReused, readIssue, readPullRequest } from './read-artifact.js';
import { readChecks } from './read-checks.js';
import * as shapes from './shapes.js';
import { writeAccessCheck } from './trust.js';

const listing = z.array(shapes.issue);

export function createGitHubReader(github: GitHub, reviewer = github, trustedAuthors: string[] = []): ForgeReader {
  const identities = [...new Set([github, reviewer])].map(ownershipCheck);
  const readsFor = ({ repo, etags }: Cursor, tally: Tally): ConditionalReads =>
    new ConditionalReads(github, repo, etags, tally);

  return {
    locate: (wanted) => locate(github, wanted),
    mayWrite: writeAccessCheck(github, trustedAuthors),
    async isOurs(repo, by) {
      // An App that is not installed on a repository has written nothing there.
      for (const isOurs of identities) if (await isOurs(repo, by).catch(ifRefused(false))) return true;
      return false;
    },
    pulses: (cursors, tally) => readPulses(github, cursors, tally),
    readArtifact: (cursor, tally) =>
      (cursor.kind === 'issue' ? readIssue : readPullRequest)(readsFor(cursor, tally), cursor),

    async readChecks(cursor, headSha, tally) {
      const reads = readsFor(cursor, tally);
      const { checks, unfinishedSuiteIds } = await readChecks(reads, headSha);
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
      const isPublic = home.private === false;
      return { members, isPublic, highest, oldThrough: highest, etags: reads.etags };
    },
  };
}
