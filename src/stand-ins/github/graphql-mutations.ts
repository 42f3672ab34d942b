import { type Caller, canSee } from './access.js';
import { typedError } from './graphql-basics.js';
import { threadIdOf } from './graphql-threads.js';
import { may, NOT_ACCESSIBLE } from './permissions.js';
import type { AppPermissions, Artifact, Json } from './records.js';
import { isPresent } from './references.js';
import { getOrCreate, type World } from './world.js';

/** Both are safe to repeat. */
export function mutations(world: World, caller: Caller): Json {
  function artifactWith(
    id: string,
    has: (artifact: Artifact) => unknown,
    needs: (artifact: Artifact) => (keyof AppPermissions)[],
  ): Artifact {
    const artifact = [...world.nodes.values()].find(
      (one) => has(one) && isPresent(one) && canSee(caller, one.repository),
    );
    if (!artifact) throw typedError('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'.`);
    if (!needs(artifact).every((name) => may(caller, artifact.repository, name, 'write')))
      throw typedError('FORBIDDEN', NOT_ACCESSIBLE);
    return artifact;
  }

  return {
    addReaction({ input: { subjectId } }: { input: { subjectId: string } }) {
      const holds = ({ pull, comments, ...issue }: Artifact): boolean =>
        [pull ?? issue, ...comments, ...(pull?.reviews ?? []), ...(pull?.inlineComments ?? [])].some(
          ({ nodeId }) => nodeId === subjectId,
        );
      artifactWith(subjectId, holds, ({ pull }) => [pull ? 'pull_requests' : 'issues']);
      getOrCreate(world.eyes, subjectId, () => new Set<string>()).add(caller.user.login);
      return { clientMutationId: null };
    },

    // GitHub's tables do not list the need for Contents. Those who have met it report it.
    resolveReviewThread({ input: { threadId } }: { input: { threadId: string } }) {
      const firstIn = ({ pull }: Artifact) => pull?.inlineComments.find((comment) => threadIdOf(comment) === threadId);
      const first = firstIn(artifactWith(threadId, firstIn, () => ['pull_requests', 'contents']));
      if (first) first.isResolved = true;
      return { thread: { id: threadId, isResolved: true } };
    },
  };
}
