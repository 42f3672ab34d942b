// All the lists that a sweep reads for lost session work.
import { messageOf, Refusal, retryAfterMsOf } from '../../platform/failures.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { RecentWork } from '../tracker.js';
import { recentlyLabelled } from './recent-labels.js';
import { type Recent, recentMentions, recentPrompts, recentSessions } from './recent-prompts.js';
import { recentChanges, recentDelegations } from './recent-steering.js';
import { recentUndelegations } from './recent-undelegations.js';

/** A list that fails, for whatever cause, counts as empty and costs none of the others. */
export async function readRecentWork(
  recent: Recent,
  { triggers, triggerLabel }: LinearBehaviour,
  issuesInPlay: string[],
): Promise<RecentWork> {
  const failures: RecentWork['failures'] = [];
  let isWhole = true;
  let retryAfterMs: number | undefined;
  async function list<Item>(what: string, isWanted: boolean, read: () => Promise<Item[]>): Promise<Item[]> {
    try {
      return isWanted ? await read() : [];
    } catch (error) {
      failures.push({ what, cause: messageOf(error) });
      // Some apps may never read their inbox, and an issue's history tells the same.
      isWhole &&= what === 'un-delegations' && error instanceof Refusal;
      const askedMs = retryAfterMsOf(error);
      if (askedMs !== undefined) retryAfterMs = Math.max(askedMs, retryAfterMs ?? 0);
      return [];
    }
  }

  const [takesSessions, takesComments] = [triggers.includes('sessions'), triggers.includes('comments')];
  const sessions = await list('sessions', takesSessions, () => recentSessions(recent));
  const prompts = await list('prompts', takesSessions, () => recentPrompts(recent));
  // A session is in both lists if it has an opening prompt, and the later entry has that prompt's text.
  const sessionEvents = [...new Map([...sessions, ...prompts].map((event) => [event.prompt.key, event])).values()];
  const commentEvents = [
    ...(await list('mentions', takesComments, () => recentMentions(recent))),
    ...(await list('labels', takesComments, async () => (triggerLabel ? recentlyLabelled(recent, triggerLabel) : []))),
  ];
  const delegations = await list('delegations', takesSessions, () => recentDelegations(recent));

  const named = [...sessionEvents, ...commentEvents, ...delegations].flatMap(({ issue }) => issue?.id ?? []);
  const undelegations = await list('un-delegations', takesSessions, () => recentUndelegations(recent));
  const changed = await list('changes to issues', true, () =>
    recentChanges(recent, [...new Set([...issuesInPlay, ...named])]),
  );
  const stops = [...undelegations, ...changed.flatMap((one) => one.stops)];
  return { stops, issues: changed, sessionEvents, commentEvents, delegations, failures, isWhole, retryAfterMs };
}
