import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import type { ArtifactCursor, ArtifactReading, OnListFailure } from '../reader.js';
import type { ConditionalReads } from './conditional.js';
import { Deleted } from './errors.js';
import { mergeStateOf } from './mergeability.js';
import { commentOf, fieldsOf, forkerOf, inlineCommentOf, openerOf, reviewsOf, timesOf } from './normalise.js';
import { readChecks } from './read-checks.js';
import type { RequiredCheck } from './required-checks.js';
import * as shapes from './shapes.js';

const comments = z.array(shapes.comment);
const inlineComments = z.array(shapes.inlineComment);
const reviews = z.array(shapes.review);
const noEntries = { entries: [], totals: [] };

export async function readIssue(
  reads: ConditionalReads,
  cursor: ArtifactCursor,
  onFailure?: OnListFailure,
): Promise<ArtifactReading> {
  const path = `/issues/${cursor.number}`;
  const issue = await reads.get(path, shapes.issue).catch((error: unknown) => {
    if (error instanceof Deleted) return undefined;
    throw error;
  });
  if (!issue) return gone('deleted');

  const home = await reads.get('', shapes.repository);
  if (home.id !== cursor.repoId) throw nameWasReused(cursor);
  // Octokit follows a 301 in silence, whether the repository was renamed or the issue moved.
  const repo = home.full_name;
  // A rename between the two requests makes their names differ too, but leaves the issue its ID.
  const isElsewhere = issue.repository_url?.endsWith(`/${repo}`) === false && issue.node_id !== cursor.nodeId;
  if (issue.number !== cursor.number || isElsewhere) return gone('transferred');

  const said = await reads.changed(`${path}/comments`, comments).catch(skip(onFailure, noEntries));
  return {
    observation: {
      ...timesOf(issue),
      fields: fieldsOf(repo, issue),
      opener: openerOf(issue),
      comments: said.entries.map(commentOf),
    },
    etags: reads.etags,
    counts: { comments: said.totals[0] ?? 0 },
    isPublic: shapes.isPublic(home),
  };
}

/** One request after another: GitHub counts concurrent ones against its secondary limit. */
export async function readPullRequest(
  reads: ConditionalReads,
  cursor: ArtifactCursor,
  requiredOn: (base: string | undefined) => Promise<RequiredCheck[]>,
  onFailure?: OnListFailure,
): Promise<ArtifactReading> {
  const path = `/pulls/${cursor.number}`;
  const pull = await reads.get(path, shapes.pullRequest);
  const home = pull.base?.repo;
  if (home && home.id !== cursor.repoId) throw nameWasReused(cursor);

  const said = await reads.changed(`/issues/${cursor.number}/comments`, comments).catch(skip(onFailure, noEntries));
  const judged = await reads
    .changed(
      `${path}/reviews`,
      reviews,
      ({ state }) => state === 'dismissed',
      ({ body }) => Boolean(body),
    )
    .catch(skip(onFailure, noEntries));
  const annotated = await reads.changed(`${path}/comments`, inlineComments).catch(skip(onFailure, noEntries));
  const ofHead = await requiredOn(pull.state === 'closed' ? undefined : pull.base?.ref)
    .then((required) => readChecks(reads, pull.head.sha, required))
    .catch(skip(onFailure, undefined));
  const [[inConversation = 0], [inline = 0]] = [said.totals, annotated.totals];
  const [reviewed, dismissed, withBody = 0] = judged.totals;
  return {
    observation: {
      ...timesOf(pull),
      fields: fieldsOf(home?.full_name ?? cursor.repo, pull),
      opener: openerOf(pull),
      forkedBy: forkerOf(cursor.repoId, pull),
      comments: [...said.entries.map(commentOf), ...annotated.entries.map(inlineCommentOf)],
      reviews: judged.entries.flatMap(reviewsOf),
      checks: ofHead?.checks,
      // Null while GitHub works it out. A closed pull request conflicts with nothing.
      conflict: pull.state === 'closed' ? false : typeof pull.mergeable === 'boolean' ? !pull.mergeable : undefined,
      mergeState: pull.state === 'closed' ? 'clean' : mergeStateOf(pull.mergeable_state),
    },
    etags: reads.etags,
    counts: { comments: inConversation, reviews: reviewed, dismissed, allComments: inConversation + inline + withBody },
    unfinishedSuiteIds: ofHead?.unfinishedSuiteIds,
    isPublic: shapes.isPublic(home),
  };
}

/** For `catch`. `onFailure` can throw too, and so end the read. */
function skip<Empty>(onFailure: OnListFailure | undefined, empty: Empty): (error: unknown) => Empty {
  return (error) => {
    if (!onFailure) throw error;
    onFailure(error);
    return empty;
  };
}

function gone(how: 'deleted' | 'transferred'): ArtifactReading {
  return { observation: { at: 0, fields: { state: { state: 'closed', gone: how } } }, etags: {} };
}

export function nameWasReused({ repo }: { repo: string }): Refusal {
  return new Refusal('not-found', `${repo} now names another repository. Subscribe again under the new name.`);
}
