import type { Alert } from '../platform/alert.js';
import { type Database, theRow, transaction } from '../platform/postgres/database.js';
import { run } from '../platform/postgres/statement.js';
import { raiseAlert } from '../platform/raise-alert.js';
import type { Provider } from '../providers/provider.js';
import type { Change } from './change.js';
import { lockCursor } from './cursors.js';
import { dispatch, lockSubscribers } from './dispatch.js';
import { targetName } from './subscription.js';

/**
 * Notes that the provider refused a read. When that has lasted a day, the operator and an artifact's subscribers are
 * told, once. Resolves with whether they have been. The next read that succeeds forgets all this.
 */
export function recordRefusal(db: Database, cursorId: string, reason: string): Promise<boolean> {
  return transaction(db, async (tx) => {
    const cursor = await lockCursor(tx, cursorId);
    if (!cursor) return false;
    const { reported, lasting } = theRow(
      await tx.query<{ reported: boolean; lasting: boolean }>(
        `UPDATE forge_artifact_cursors SET refused_since = coalesce(refused_since, now()) WHERE id = $1
         RETURNING refusal_reported AS reported, refused_since <= now() - interval '1 day' AS lasting`,
        [cursorId],
      ),
    );
    if (reported || !lasting) return reported;

    await tx.query('UPDATE forge_artifact_cursors SET refusal_reported = true WHERE id = $1', [cursorId]);
    if (cursor.scope === 'artifact') {
      const { address, title } = cursor.snapshot.fields;
      const notice = { change: 'update', update: { unreadable: true } } as const;
      const change: Change = { notice, about: { ...address, title }, at: null, causedBy: 'machine' };
      await dispatch(tx, cursor, await run(tx, lockSubscribers(cursorId)), [change]);
    }
    await raiseAlert(tx, targetUnreadable(cursor.provider, targetName(cursor), reason));
    return true;
  });
}

/** One for each provider, since losing a repository loses all that is in it. */
function targetUnreadable(provider: Provider, name: string, reason: string): Alert {
  return {
    id: `${provider}-unreadable`,
    message: `Every read of ${name} has been refused for a day. ${reason}`,
    remedy:
      "Give the app its access back, or have the agents unsubscribe. The worker's log names each such target at every sweep.",
  };
}
