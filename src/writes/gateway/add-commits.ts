import type { GitHost } from '../../providers/git-host.js';
import type { PushCommands } from './commands.js';
import type { PushRights, RefOutcome } from './push.js';
import type { Reach } from './reach.js';

/** Sends the push's pack under these commands, and passes on the host's answer as it comes. */
export type SendPack = (commands: PushCommands, passOn: (bytes: Buffer) => void) => Promise<RefOutcome[]>;

/**
 * A push to a person's branch. Its commands cannot show whether it is forced, so the pack goes to a ref of its own,
 * and the host is then asked to move the branch only if that drops no commit.
 */
export async function addCommits(
  host: GitHost,
  { reach: { place }, rights: { visit }, id }: { reach: Reach; rights: PushRights; id: string },
  commands: PushCommands,
  send: SendPack,
): Promise<RefOutcome[]> {
  const [update] = commands.updates;
  if (!update || !place || !visit?.branch) throw new Error('This is no push to the branch of a pull request.');
  const waiting = { ...update, ref: `refs/doorsill/${id}`, oldSha: update.oldSha.replace(/./g, '0') };
  const [sent] = await send({ ...commands, updates: [waiting] }, () => undefined);
  if (sent?.state !== 'accepted') return [{ ...update, state: 'refused', reason: sent?.reason ?? 'no verdict came' }];
  try {
    await host.addCommits(place, { number: visit.number, branch: visit.branch }, update.newSha);
    return [{ ...update, state: 'accepted', reason: null }];
  } finally {
    // One that is left behind is no branch, and nobody fetches it.
    await host.deleteRef(place, waiting.ref).catch(() => undefined);
  }
}
