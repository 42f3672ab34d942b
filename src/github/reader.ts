import { z } from 'zod';
import type { Cursor, ForgeReader, Tally } from '../domain/forge/reader.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { locate } from './locate.js';
import { memberOf } from './normalise.js';
import { readPulses } from './pulses.js';
import { readIssue, readPullRequest } from './read-artifact.js';
import { readChecks } from './read-checks.js';
import * as shapes from './shapes.js';

const listing = z.array(shapes.issue);

export function createGitHubReader(github: GitHub): ForgeReader {
  const readsFor = ({ repo, etags }: Cursor, tally: Tally): ConditionalReads =>
    new ConditionalReads(github, repo, etags, tally);

  return {
    locate: (wanted) => locate(github, wanted),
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
      // The list of issues includes pull requests.
      const ofKind = isFirst ? [] : entries.filter((entry) => kind === 'pull_request' || !entry.pull_request);
      const members = ofKind.map((entry) => memberOf({ id: artifactId, full_name: repo }, entry)).reverse();
      return { members, highest, oldThrough: highest, etags: reads.etags };
    },
  };
}
