import { Refusal } from '../platform/failures.js';
import { codeHostOf, configured, type Forges } from '../providers/forges.js';
import { codeProvider } from '../providers/provider.js';
import type { Place } from '../providers/writer.js';
import { isTrusted } from './vet.js';

const nobody = { author: 'ghost', by: {} };

/** A fork's code can print anything in a job's log. A commit that no pull request accounts for may be a fork's. */
export async function refuseStrangersCommit(forges: Forges, place: Place, sha: string): Promise<void> {
  if (!place.isPublic) return;
  const source = { ...place, reader: configured(forges.open, codeProvider).reader };
  const known = await codeHostOf(forges).forkersOfCommit(place, sha);
  const forkers = known.length === 0 ? [nobody] : known;
  for (const forker of forkers) if (!forker || (await isTrusted(source, forker))) return;
  throw new Refusal(
    'forbidden',
    'checkId: Its output is withheld, because the commit is not known to come from someone with write access ' +
      'to this public repository. Ask a person to read it.',
  );
}
