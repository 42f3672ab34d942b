// Puts a child on top of its blocker's pull request, and keeps it there.

import { listLiveRunners } from '../../accounts/runners.js';
import { findPlacedIssue } from '../../conversations/issues.js';
import { postAsDoorsill } from '../../conversations/notices.js';
import { lockTopic } from '../../conversations/topics.js';
import { digest } from '../../platform/digest.js';
import { ifRefused, Refusal } from '../../platform/failures.js';
import { type Database, transaction } from '../../platform/postgres/database.js';
import { isSameRepo } from '../../platform/shared/repositories.js';
import { inlineCode } from '../../platform/text.js';
import { codeHostOf, type Forges } from '../../providers/forges.js';
import type { WorkflowsToWake } from '../../turns/turn.js';
import { resolveResponder } from '../place.js';
import { workByRules } from '../rule.js';
import { listRules } from '../rules.js';
import { livePulls } from './done.js';
import type { Start } from './epic.js';

import { lockGraph } from './graphs.js';
import { loadGraph, updateNode } from './nodes.js';
import { dueRestacks, restackWords } from './stack.js';

/** The pull request's branch, if the child is known to be for that repository and no other. */
export async function branchToStackOn(
  { db, forges }: { db: Database; forges: Forges },
  childId: string,
  { issueId, pull }: NonNullable<Start['on']>,
): Promise<string | null> {
  const lookup = await forges.tracker.readRoutingFacts(childId);
  const { agent } = await resolveResponder(db, { id: childId }, lookup);
  const served = (await listLiveRunners(db)).flatMap((runner) => (runner.agent === agent && runner.repos) || []);
  const repos = workByRules(await listRules(db), lookup.facts).repos?.value ?? served;
  // Where nothing names a repository, one agent is taken to work in one.
  const isSame =
    repos.length > 0
      ? repos.every((repo) => isSameRepo(repo, pull.repo))
      : agent === (await findPlacedIssue(db, issueId))?.agent;
  return isSame ? codeHostOf(forges).readHeadBranch(pull.repo, pull.number).catch(ifRefused(null)) : null;
}

/** Safe to repeat: a pull request is aimed at a branch, and the message is posted with the child's new base. */
export async function restackChildren(db: Database, forges: Forges, id: string): Promise<WorkflowsToWake> {
  const topicIds: string[] = [];
  for (const restack of dueRestacks(await loadGraph(db, id))) {
    const { node, from, to, base } = restack;
    const pulls = livePulls(node).filter(({ repo }) => isSameRepo(repo, from.repo));
    const notes: string[] = [];
    // The code host does this itself only if the merged branch is deleted.
    for (const pull of pulls.filter(
      (one) => one.state === 'open' && one.base === from.branch && base !== from.branch,
    )) {
      const refusal = await codeHostOf(forges)
        .setBase(pull.repo, pull.number, base)
        .then(() => undefined, reasonOfRefusal);
      notes.push(
        refusal === undefined
          ? `${pull.name} now goes into ${inlineCode(base)}.`
          : `${pull.name} still goes into the old branch, so ask a person to change its base: ${inlineCode(refusal)}`,
      );
    }

    await transaction(db, async (tx) => {
      if (!(await lockGraph(tx, id)) || !node.topic) return;
      await updateNode(tx, id, node.issue.id, { stack: to });
      if (node.issue.state !== 'open' || (pulls.length > 0 && pulls.every(({ state }) => state !== 'open'))) return;
      const topic = await lockTopic(tx, node.topic.id);
      await postAsDoorsill(tx, topic, {
        clientRequestId: `epic/restack/${topic.id}/${digest([from, to, base]).slice(0, 32)}`,
        text: [restackWords(restack), ...notes].join(' '),
      });
      topicIds.push(topic.id);
    });
  }
  return { topicIds };
}

function reasonOfRefusal(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}
