// Every way from an agent to a provider begins here, so that its limits hold for all of them.
import type { Account } from '../accounts/account.js';
import { findLimits } from '../accounts/agents.js';
import { refuseUnlessAllowed } from '../accounts/limits.js';
import type { Queryable } from '../platform/postgres/database.js';
import { configured, type Forges } from '../providers/forges.js';
import type { ArtifactTarget, Target, Wanted } from '../providers/reader.js';
import type { Place } from '../providers/writer.js';
import { findWatched } from './watched.js';

export async function locateTarget<Asked extends Wanted>(
  db: Queryable,
  forges: Forges,
  agent: Account,
  wanted: Asked,
): Promise<Target & { scope: Asked['scope'] }> {
  return withinLimits(db, agent, wanted, () => configured(forges.open, wanted.provider).reader.locate(wanted));
}

/** The same as `locateTarget`, at the cost of one request for an artifact that the agent watches and that has not moved. */
export async function locateArtifact(
  db: Queryable,
  forges: Forges,
  agent: Account,
  wanted: Wanted & { scope: 'artifact' },
): Promise<ArtifactTarget> {
  const { reader } = configured(forges.open, wanted.provider);
  const watched = await findWatched(db, agent.id, wanted);
  if (watched) refuseUnlessAllowed(await findLimits(db, agent.id), watched);
  return watched && (await reader.isWhereItWas?.(watched)) ? watched : locateTarget(db, forges, agent, wanted);
}

export function locatePlace(db: Queryable, forges: Forges, agent: Account, named: Named): Promise<Place> {
  return withinLimits(db, agent, named, () => configured(forges.open, named.provider).writer.locatePlace(named.repo));
}

type Named = Pick<Place, 'provider' | 'repo'>;

/** Both names count: an old one can lead to a repository or team that is not allowed. */
async function withinLimits<Found extends Named>(
  db: Queryable,
  agent: Account,
  named: Named,
  locate: () => Promise<Found>,
): Promise<Found> {
  const limits = await findLimits(db, agent.id);
  refuseUnlessAllowed(limits, named);
  const found = await locate();
  refuseUnlessAllowed(limits, found);
  return found;
}
