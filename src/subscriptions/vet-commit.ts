import { Refusal } from '../platform/failures.js';
import type { Place } from '../providers/writer.js';
import { pullsOfCommit } from '../providers/github/commit-pulls.js';
import { forkerOf } from '../providers/github/normalise.js';
import { configured, type Forges, githubOf } from '../forge/forges.js';
import { isTrusted } from './vet.js';

const nobody = { author: 'ghost', by: {} };

/** A fork's code can print anything in a job's log. A commit that no pull request accounts for may be a fork's. */
export async function refuseStrangersCommit(forges: Forges, place: Place, sha: string): Promise<void> {
  if (!place.isPublic) return;
  const source = { ...place, reader: configured(forges.open, 'github').reader };
  // GitHub can list other repositories' pull requests too.
  const pulls = (await pullsOfCommit(githubOf(forges), place.repo, sha)).filter(
    ({ base }) => base?.repo?.id === place.id,
  );
  const forkers =
    pulls.length === 0 ? [nobody] : pulls.map((pull) => (pull.merged_at ? undefined : forkerOf(place.id, pull)));
  for (const forker of forkers) if (!forker || (await isTrusted(source, forker))) return;
  throw new Refusal(
    'forbidden',
    'checkId: Its output is withheld, because the commit is not known to come from someone with write access ' +
      'to this public repository. Ask a person to read it.',
  );
}
