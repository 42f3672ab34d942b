import type { Queryable } from '../../platform/postgres/database.js';
import { listDestinations } from '../notices/destinations.js';
import { examine, type Finding, ok, warning } from './finding.js';

/** Reads how each destination's latest attempt went. It sends nothing. */
export function examineNotices(db: Queryable, publicUrl: string | undefined): Promise<Finding> {
  return examine('Notices', 'Check Postgres.', async () => {
    const destinations = await listDestinations(db);
    if (destinations.length === 0)
      return ok('They go only to browsers. `doorsill notice add` sends them to Slack too.');
    const failing = destinations.flatMap(({ name, failure }) => (failure ? `${name}: ${failure.reason}` : []));
    if (failing.length > 0)
      return warning(failing.join('\n'), 'Mend that, then use `doorsill notice list` and `doorsill notice test ID`.');
    if (!publicUrl) return warning('Their links open only on this machine.', 'Set DOORSILL_PUBLIC_URL.');
    return ok(`${destinations.length} set up, and none is failing.`);
  });
}
