import { getOwnTopic } from '../../conversations/topics.js';
import { Refusal } from '../../platform/failures.js';
import { codeProvider } from '../../providers/provider.js';
import type { Place } from '../../providers/writer.js';
import { isBranchOfTopic, listBranchesOfTopic } from '../../subscriptions/branches.js';
import { locatePlace } from '../../subscriptions/locate.js';
import { placeNamed } from './fields.js';
import type { ToolCall } from './tool.js';

/** The repository and branch that a pull request is opened from: those that are named, or else the topic's own. */
export async function findHead({
  api,
  agent,
  input,
  topicId,
}: ToolCall<{ repo?: string; head?: string }>): Promise<{ place: Place; head: string }> {
  const own = topicId ? await listBranchesOfTopic(api.db, (await getOwnTopic(api.db, topicId, agent)).id) : [];
  if (!input.repo && own.length > 1)
    throw new Refusal(
      'invalid',
      `repo: This topic has branches in ${own.map(({ repo }) => repo).join(', ')}. Say which you mean.`,
    );
  const repo = input.repo ?? own[0]?.repo;
  if (!repo) throw new Refusal('invalid', 'repo: This topic has no branch of its own, so give repo and head.');
  const place = await locatePlace(api.db, api.forges, agent, placeNamed({ repo, provider: codeProvider }));
  const head = input.head ?? own.find(({ repoId }) => repoId === place.id)?.branch;
  if (!head) throw new Refusal('invalid', 'head: This topic has no branch of its own there, so give repo and head.');
  // It could be another topic's, whose pull request would then become this one's.
  if (agent.onlyTopicId && !(await isBranchOfTopic(api.db, agent.onlyTopicId, place.id, head)))
    throw new Refusal('forbidden', "head: That is not one of this topic's branches.");
  return { place, head };
}
