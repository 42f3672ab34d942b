import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { withheldText } from '../providers/artifact.js';
import type { ReviewThread } from '../providers/code-host.js';
import { codeHostOf, type Forges } from '../providers/forges.js';
import { codeProvider } from '../providers/provider.js';
import type { ArtifactTarget } from '../providers/reader.js';
import { askForLooks } from './looks.js';
import { findWriter } from './ownership.js';

export type UnresolvedThread = Pick<ReviewThread, 'id' | 'url' | 'path' | 'line' | 'outdated'> & {
  /** The agent has had the last word there. */
  answered: boolean;
};

/** A status update there is its answer to a mention. */
async function isAnsweredBy(db: Queryable, agent: Account, { lastReply }: ReviewThread): Promise<boolean> {
  if (!lastReply?.marker) return lastReply?.statusId !== undefined;
  return (await findWriter(db, codeProvider, lastReply.marker))?.id === agent.id;
}

export async function listUnresolvedThreads(
  db: Queryable,
  forges: Forges,
  agent: Account,
  { pull, hasStrangersCode }: { pull: ArtifactTarget; hasStrangersCode?: boolean },
): Promise<UnresolvedThread[]> {
  const unresolved = [];
  for (const thread of await codeHostOf(forges).listReviewThreads(pull)) {
    const { id, url, path, line, outdated, isResolved } = thread;
    if (isResolved) continue;
    const answered = await isAnsweredBy(db, agent, thread);
    unresolved.push({ id, url, path: hasStrangersCode ? withheldText : path, line, outdated, answered });
  }
  return unresolved;
}

/** Safe to repeat. Returns the topics whose pull request may now be ready to merge. */
export async function resolveThread(
  db: Queryable,
  forges: Forges,
  agent: Account,
  { pull, id }: { pull: ArtifactTarget; id: string },
): Promise<string[]> {
  const host = codeHostOf(forges);
  const thread = (await host.listReviewThreads(pull)).find((one) => one.id === id);
  if (!thread)
    throw new Refusal('invalid', 'thread: No review thread there begins with that comment. read_artifact lists them.');
  if (!thread.isResolved) {
    if (!(await isAnsweredBy(db, agent, thread)))
      throw new Refusal(
        'conflict',
        'thread: Its last comment is not your reply. Answer there first, with create_comment.',
      );
    await host.resolveThread(pull.repo, thread);
  }
  return askForLooks(db, { repoId: pull.repoId ?? '', artifactId: pull.artifactId });
}
