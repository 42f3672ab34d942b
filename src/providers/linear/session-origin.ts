// A Linear agent session as an origin. Linear derives the session's state from its latest activity.
import { uuidOf } from '../../platform/digest.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { Origin, OriginAdapter } from '../../status/origin-adapter.js';
import { type StatusUpdate, wordsOf } from '../../status/update.js';
import type { CallLinear, LinearApi } from './client.js';
import { fitForLinear } from './fit.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { originBasics } from './origin-basics.js';
import { startIssue } from './start-issue.js';

/** Linear calls a session stale after 30 minutes with no activity. */
const keepAlive = { untakenMs: 2 * 60_000, workingMs: 20 * 60_000 };

const sessionsOff = {
  reply:
    'This Doorsill does not take work from agent sessions. It answers comments that mention it, in their own thread. ' +
    'An admin can add `sessions` to `LINEAR_TRIGGERS`.',
  warning: 'A session event came, but LINEAR_TRIGGERS leaves out sessions.',
};

export function sessionOrigin(call: CallLinear, behaviour: LinearBehaviour): OriginAdapter {
  return {
    ...originBasics(call, behaviour, keepAlive),
    form: 'session',
    declines: behaviour.triggers.includes('sessions') ? undefined : sessionsOff,
    send: (origin, update, timeoutMs) => call(timeoutMs, (api) => sendToSession(api, origin, update)),
  };
}

/** Safe to repeat: Linear refuses a second activity with the same ID, upserts links, and replaces the plan. */
export async function sendToSession(api: LinearApi, origin: Origin, update: StatusUpdate): Promise<void> {
  const { id, issueId, topicUrl } = origin;
  const { kind, cause, body, detail } = update;
  const change = (input: object): Promise<void> => mutate(api, mutations.updateSession, { id, input });
  const post = (content: object, more?: object): Promise<void> =>
    mutate(api, mutations.createActivity, { input: { id: uuidOf(id, cause), agentSessionId: id, content, ...more } });
  const say = (type: string, more?: object): Promise<void> =>
    post({ type, body: fitForLinear(wordsOf(update), topicUrl) }, more);

  switch (kind) {
    case 'received':
    case 'progress':
      return say('thought', detail?.isPassing ? { ephemeral: true } : undefined);
    case 'working':
    case 'pull_request':
    case 'held':
      return update.isLast ? say('response') : post({ type: 'action', action: detail?.action, parameter: body });
    case 'question':
      return say('elicitation', detail?.options && { signal: 'select', signalMetadata: { options: detail.options } });
    case 'waiting':
    case 'answer':
    case 'stopped':
      return say('response');
    case 'error':
      return say('error');
    case 'plan':
      return change({ plan: detail?.steps });
    case 'link':
      return change({ addedExternalUrls: [{ label: body, url: detail?.url ?? topicUrl }] });
    case 'started':
      return issueId ? startIssue(api, issueId) : undefined;
    case 'prompt':
      return undefined;
  }
}
