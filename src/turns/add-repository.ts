import { randomUUID } from 'node:crypto';
import type { Account } from '../accounts/account.js';
import { postAsDoorsill } from '../conversations/notices.js';
import { readTopicWork, setTopicWork } from '../conversations/topic-work.js';
import { lockOwnTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Transaction, transaction } from '../platform/postgres/database.js';
import { entryFor, isSameRepo, reposPerTopic } from '../platform/shared/repositories.js';
import { waitingOriginIds } from '../status/audience.js';

/**
 * Adds a repository to a topic for its own agent, whose limits the caller has checked. A note brings the turn in
 * which the runner has a worktree of it. Safe to repeat.
 */
export function addRepository(
  db: Database,
  agent: Account,
  topicId: string,
  repo: string,
): Promise<{ repos: string[]; isNew: boolean }> {
  return transaction(db, async (tx) => {
    const topic = await lockOwnTopic(tx, topicId, agent);
    if (topic.agentId !== agent.id)
      throw new Refusal('forbidden', `Only @${topic.agent} can add a repository to this topic.`);
    const { repos: before, reposReason } = await readTopicWork(tx, topicId);
    if (before.some((known) => isSameRepo(known, repo))) return { repos: before, isNew: false };
    if (before.length >= reposPerTopic)
      throw new Refusal('invalid', `repo: A topic has at most ${reposPerTopic} repositories.`);
    const repos = [...before, repo];
    await refuseUnlessServed(tx, agent, topicId, repo);

    const reason = [reposReason, `@${agent.handle} added ${repo}.`].filter(Boolean).join(' ');
    await setTopicWork(tx, topicId, { repos: { value: repos, reason } });
    await postAsDoorsill(tx, topic, {
      clientRequestId: `repository/${randomUUID()}`,
      text: `@${agent.handle} added the repository ${repo} to this topic. Go on with the work that needs it.`,
      onlyTo: [agent.id],
      originIds: await waitingOriginIds(tx, topicId, agent.id),
    });
    return { repos, isNew: true };
  });
}

/** By the runner that has the topic's files, which another could not go on from. */
async function refuseUnlessServed(tx: Transaction, agent: Account, topicId: string, repo: string): Promise<void> {
  const { rows } = await tx.query<{ served: string[] }>(
    `SELECT runners.repos AS served FROM topic_runners JOIN runners USING (agent_id)
     WHERE topic_id = $1 AND agent_id = $2 AND id = runner_id AND runners.repos IS NOT NULL`,
    [topicId, agent.id],
  );
  const served = rows[0]?.served;
  if (served && !entryFor(served, repo))
    throw new Refusal(
      'invalid',
      `repo: Your runner serves ${served.join(', ') || 'no repository'}, which leaves out ${repo}. Its operator can add it to doorsill.yaml.`,
    );
}
