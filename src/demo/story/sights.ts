// Where the story looks to see what has happened.
import type { ToolCall } from '../../client/index.js';
import type { Activity, Issue } from '../../stand-ins/linear/stand-in.js';
import type { Narrator } from '../narrator.js';
import type { Stage } from '../stage.js';

export interface Story extends Stage {
  narrator: Narrator;
  issue: Issue;
  sessionId: string;
  topicId: string;
}

/** The first activity of this type, and with these words if any are given, since Alice last spoke. */
export function activitySince(
  { linear, sessionId }: Pick<Story, 'linear' | 'sessionId'>,
  type: string,
  words = '',
): Activity | undefined {
  const timeline = linear.timeline(sessionId);
  return timeline
    .slice(timeline.findLastIndex(({ content }) => content.type === 'prompt') + 1)
    .find((activity) => activity.content.type === type && textOf(activity).includes(words));
}

export function textOf({ content: { body, action, parameter } }: Activity): string {
  return (body ?? `${action} ${parameter}`).replace(/\[([^\]]+)\]\([^)]+\)/g, '$1');
}

/** In the logs of the topic's turns, newest turn first. */
export async function findToolCall({ admin, topicId }: Story, title: string): Promise<ToolCall | undefined> {
  for (const { id } of await admin.listTurns(topicId)) {
    const call = (await admin.readLog(id)).find((entry) => entry.kind === 'tool_call' && entry.title === title);
    if (call?.kind === 'tool_call') return call;
  }
  return undefined;
}

/** The agent has finished a turn with the passing checks of this commit, and Doorsill has recorded that. */
export async function hasHeardChecksPass({ manager }: Story, sha: string): Promise<boolean> {
  const [subscription] = await manager.listSubscriptions();
  if (!subscription) return false;
  const { current, revision, deliveredRevision } = subscription;
  return current.checks?.headSha === sha && current.checks.state === 'success' && deliveredRevision === revision;
}

export function describeCommit({ repository }: Story, sha: string): Promise<string> {
  return repository.git('log', '-1', '--format=%h %s', sha);
}
