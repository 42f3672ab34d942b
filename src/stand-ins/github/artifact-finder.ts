import type { RepositoryCall } from './call.js';
import type { Artifact, PullRequest } from './records.js';
import { isPullRequest } from './references.js';
import { found, moved, Refusal } from './refusal.js';
import type { World } from './world.js';

export interface Lag {
  /** `missing` answers 404. `stale` answers with the artifact as it is now, so ask for it before the action. */
  answer: 'missing' | 'stale';
  /** How many reads of the artifact, its comments or its reviews are affected. One when absent. */
  reads?: number;
  /** Only the endpoint whose path ends with this lags. */
  route?: string;
}

/** Finds the artifact that a path numbers, as far as REST has caught up with it. */
export class ArtifactFinder {
  readonly #world: World;
  readonly #lags = new Map<Artifact, { shown: Artifact | undefined; reads: number; route: string }>();

  constructor(world: World) {
    this.#world = world;
  }

  lag(artifact: Artifact, { answer, reads = 1, route = '' }: Lag): void {
    this.#lags.set(artifact, { shown: answer === 'stale' ? frozen(artifact) : undefined, reads, route });
  }

  heal(): void {
    this.#lags.clear();
  }

  issue(call: RepositoryCall): Artifact {
    const artifact = this.#shown(call);
    if (artifact.deleted) throw new Refusal(410, 'This issue was deleted');
    if (!artifact.transferredTo) return artifact;
    const { repository, number } = artifact.transferredTo;
    const rest =
      call.permanentUrl.replace(/^.*\/issues\/\d+/, '') + (call.query.size > 0 ? `?${call.query.toString()}` : '');
    throw moved(call.method, `${this.#world.apiUrl}/repositories/${repository.id}/issues/${number}${rest}`);
  }

  pullRequest(call: RepositoryCall): PullRequest {
    const artifact = this.#shown(call);
    return found(isPullRequest(artifact) ? artifact : undefined);
  }

  #shown({ method, path, repository, params }: RepositoryCall): Artifact {
    const artifact = found(repository.artifacts.get(Number(params.number)));
    const lag = this.#lags.get(artifact);
    if (method !== 'GET' || !lag || lag.reads <= 0 || !path.endsWith(lag.route)) return artifact;
    lag.reads -= 1;
    return found(lag.shown);
  }
}

/** Copies what actions change, and shares the rest of the world. */
function frozen(artifact: Artifact): Artifact {
  const { pull } = artifact;
  return {
    ...artifact,
    comments: [...artifact.comments],
    pull: pull && {
      ...pull,
      head: { ...pull.head },
      reviews: pull.reviews.map((review) => ({ ...review })),
      inlineComments: pull.inlineComments.map((comment) => ({ ...comment, review: { ...comment.review } })),
    },
  };
}
