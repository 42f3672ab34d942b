import { activityInfo } from '@temporalio/activity';
import type { Alert } from '../platform/alert.js';
import { Refusal, Unavailable } from '../platform/failures.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { configured } from '../providers/forges.js';
import type { ForgeWriter, Written } from '../providers/writer.js';
import { isOwnPullRequest } from '../subscriptions/pull-requests.js';
import { isRateLimit } from '../subscriptions/refresh.js';
import { subscribeUnlessWatching } from '../subscriptions/subscribe.js';
import { countWriteAs } from '../writes/counted-writes.js';
import {
  claimAttempt,
  findListener,
  getWrite,
  markAttempted,
  recordWritten,
  type StoredWrite,
} from '../writes/writes.js';
import type { Dependencies } from './dependencies.js';

export interface ForgeWriteActivities {
  /** Safe to repeat: after any call that may have written, it looks for the write's marker before it calls again. */
  performWrite(writeId: string): Promise<Written>;
  /** Safe to repeat: subscribing twice returns the same one. */
  subscribeWriter(
    writeId: string,
    written: Written,
  ): Promise<{ subscriptionId?: string; toWake: string[]; topicIds?: string[] }>;
}

/** For so many attempts, a refusal is put down to the provider's lag, or to a hand-off that came in between. */
const lagAttempts = 4;

/** A call begins this soon after its claim or not at all, so the next attempt knows how long to wait for it. */
const claimMs = 5000;

export function createForgeWriteActivities({ db, forges, log, metrics }: Dependencies): ForgeWriteActivities {
  async function recover(writer: ForgeWriter, write: StoredWrite): Promise<Written | undefined> {
    if (write.sinceAttemptMs === null) return undefined;
    const found = await writer.find(write, write.createdAt);
    const waitMs = Math.ceil(writer.settleMs - write.sinceAttemptMs);
    if (!found && waitMs > 0)
      throw new Unavailable('An earlier call may yet take effect, so it is too soon for another.', waitMs);
    return found;
  }

  /** A provider cannot tell agents apart, so its rule that no author approves its own pull request is kept here. */
  async function refuseOwnApproval({ agentId, request }: StoredWrite): Promise<void> {
    if (request.make !== 'review' || request.verdict !== 'approve') return;
    if (!(await isOwnPullRequest(db, agentId, request.on.artifactId))) return;
    throw new Refusal(
      'forbidden',
      'verdict: This pull request is your own, so a person or another agent must approve it.',
    );
  }

  async function create(writer: ForgeWriter, write: StoredWrite): Promise<Written> {
    await refuseOwnApproval(write);
    let claimed: string | undefined;
    async function claim(): Promise<number> {
      const notAfter = performance.now() + claimMs;
      claimed = await claimAttempt(db, write, writer.settleMs && claimMs);
      if (!claimed) throw new Unavailable('Another attempt is making this write.');
      return notAfter;
    }
    return writer.create(write, claim).catch(async (error: unknown) => {
      if (claimed) await markAttempted(db, write.id, claimed, !(error instanceof Refusal || isRateLimit(error)));
      throw error;
    });
  }

  async function attempt(write: StoredWrite): Promise<Written> {
    const { writer } = configured(forges.open, write.request.provider);
    return (await recover(writer, write)) ?? create(writer, write);
  }

  return {
    async performWrite(writeId) {
      const write = await getWrite(db, writeId);
      if (write.result) return write.result;
      const { provider, make } = write.request;
      const written = await attempt(write).catch(async (error: unknown) => {
        await countWriteAs(db, writeId, error instanceof Refusal ? 'refused' : 'unmade');
        throw error;
      });
      await recordWritten(db, write, written);
      metrics.writes.inc({ provider, kind: make });
      log.info({ writeId, agent: write.agent, provider, kind: make, url: written.url }, 'Written');
      return written;
    },

    async subscribeWriter(writeId, { artifactId, kind, number, url }) {
      const write = await getWrite(db, writeId);
      const { agent, topicId, request } = write;
      const { provider, repo } = request;
      if (!forges.readers[provider]) return { toWake: [] };
      const wanted = { provider, repo, kind, number, topicId: topicId ?? undefined, linked: !('on' in request) };
      try {
        const listener = await findListener(db, write);
        const { subscription, toWake, topicIds } = await subscribeUnlessWatching(db, forges, listener, {
          scope: 'artifact',
          artifactId,
          ...wanted,
        });
        return { subscriptionId: subscription.id, toWake, topicIds };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (activityInfo().attempt <= lagAttempts) throw new Unavailable(error.message);
        log.warn({ writeId, agent }, `The write was made, but its author could not be subscribed. ${error.message}`);
        if (wanted.linked) await raiseAlert(db, nobodyListens(write, url, error.message));
        return { toWake: [] };
      }
    },
  };
}

function nobodyListens({ id, agent }: StoredWrite, url: string, reason: string): Alert {
  return {
    id: `unheard-write-${id.slice(0, 8)}`,
    message: `@${agent} opened ${url}, but no agent hears of it. ${reason}`,
    remedy: "Mend that, then ask the topic's agent to subscribe to it or, for a pull request, to link it.",
  };
}
