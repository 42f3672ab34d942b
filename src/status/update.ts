// All that Doorsill tells an origin. The origin's adapter decides how each kind shows, or that it does not.
import { inlineCode, shorten } from '../platform/text.js';

export type UpdateKind =
  | 'received'
  /** A turn has begun. */
  | 'working'
  /** There is no answer yet, and the origin is kept open. */
  | 'progress'
  /** The work is held for a while. This closes the origin, so that it neither goes stale nor holds a person's reply. */
  | 'waiting'
  | 'plan'
  | 'question'
  | 'pull_request'
  /** The topic has reached its cap of automatic turns. */
  | 'held'
  | 'answer'
  | 'stopped'
  | 'error'
  | 'link'
  /** Work on a delegated issue has begun, so the issue can be marked as started. */
  | 'started'
  /** Never sent. It records that a person spoke, which changes the origin's state too. */
  | 'prompt';

export interface PlanStep {
  content: string;
  status: 'pending' | 'inProgress' | 'completed' | 'canceled';
}

/** Something to tell an origin. One cause makes one update, however often it is queued. */
export interface StatusUpdate {
  cause: string;
  kind: UpdateKind;
  body: string;
  detail?: {
    /** The verb whose object is the body, as in "Merged pull request 7". */
    action?: string;
    turnId?: string;
    askId?: string;
    /** The question is a request for permission, and so tells of the runner. */
    isPermission?: boolean;
    options?: { value: string; label?: string }[];
    url?: string;
    steps?: PlanStep[];
    /** It is sent even to an origin that is told as little as possible. */
    always?: boolean;
    /** Progress that the next update may replace. */
    isPassing?: boolean;
    /** It says nothing new, and only closes the origin. */
    formality?: boolean;
  };
  /** Set on news as it is sent, if nothing is coming soon that would close the origin after it. */
  isLast?: boolean;
  /** Set with that. Work that waits is not finished, although its origin is closed meanwhile. */
  hasWork?: boolean;
  /** Set as it is sent: how long ago it was first tried, if it has been. */
  sentMsAgo?: number | null;
}

/** These neither open nor close an origin. */
export function isAside({ kind }: StatusUpdate): boolean {
  return kind === 'link' || kind === 'plan' || kind === 'started';
}

/** News can come while an agent works, or long after its answer. */
export function isNews({ kind }: StatusUpdate): boolean {
  return kind === 'pull_request' || kind === 'held';
}

/** The update as one text. */
export function wordsOf({ body, detail }: StatusUpdate): string {
  return detail?.action ? `${detail.action} ${body}.` : body;
}

export const acknowledgement = {
  cause: 'received',
  kind: 'received',
  body: 'Received. Passing this to an agent.',
  detail: { always: true },
} as const satisfies StatusUpdate;

export const topicLink: StatusUpdate = {
  cause: 'link',
  kind: 'link',
  body: 'Open in Doorsill',
  detail: { always: true },
};

export const workStarted: StatusUpdate = { cause: 'start', kind: 'started', body: '' };

export function promptMark(key: string): StatusUpdate {
  return { cause: key, kind: 'prompt', body: '' };
}

export function turnStarted(turnId: string, agent: string, attempt: number): StatusUpdate {
  const body = attempt === 1 ? `as ${agent}` : `as ${agent}, attempt ${attempt}`;
  return { cause: `started/${turnId}`, kind: 'working', body, detail: { action: 'Working', turnId } };
}

export const mostPlanSteps = 100;

export function planUpdate(steps: PlanStep[]): StatusUpdate {
  const shown = steps.filter(({ content }) => content.trim() !== '').slice(0, mostPlanSteps);
  return {
    cause: 'plan',
    kind: 'plan',
    body: '',
    detail: { steps: shown.map((step) => ({ ...step, content: shorten(step.content, 1000) })) },
  };
}

export function pullRequestNews(
  key: string,
  name: string,
  url: string,
  what: 'Opened' | 'Merged' | 'Closed',
): StatusUpdate {
  return {
    cause: `pull/${key}`,
    kind: 'pull_request',
    body: `pull request [${name}](${url})`,
    detail: { action: what },
  };
}

export function pullRequestLink(name: string, url: string): StatusUpdate {
  return { cause: `link/${url}`, kind: 'link', body: `Pull request ${name}`, detail: { url } };
}

/** The same link again, with the pull request's state in its label. */
export function pullRequestState(key: string, name: string, url: string, state: string): StatusUpdate {
  return { cause: `link/${key}`, kind: 'link', body: `Pull request ${name}: ${state}`, detail: { url } };
}

export function capReached(key: string): StatusUpdate {
  const body = 'further automatic turns, at their cap. Write here to resume them';
  return { cause: `cap/${key}`, kind: 'held', body, detail: { action: 'Holding' } };
}

export function turnAnswer(turnId: string, agent: string, reply: string | undefined): StatusUpdate {
  return { cause: `turn/${turnId}`, kind: 'answer', body: reply ?? `The agent ${agent} finished without a reply.` };
}

export function workStopped(key: string): StatusUpdate {
  const body = 'Stopped. Write again to resume the same conversation.';
  return { cause: `stop/${key}`, kind: 'stopped', body, detail: { always: true } };
}

export function promptDropped(promptKey: string): StatusUpdate {
  const body = 'This was written before the work was stopped, so no agent gets it. Write again to resume.';
  return { cause: `dropped/${promptKey}`, kind: 'stopped', body, detail: { always: true } };
}

export function promptDeclined(promptKey: string, reason: string): StatusUpdate {
  return { cause: `off/${promptKey}`, kind: 'answer', body: reason, detail: { always: true } };
}

export function parkedError(turnId: string, agent: string, attempts: number, error: string): StatusUpdate {
  const body =
    `The agent ${agent} tried this ${attempts} times and could not finish, so Doorsill has parked it. ` +
    `Once the agent is mended, send the request again. The last attempt ended with: ${inlineCode(error)}`;
  return { cause: `parked/${turnId}`, kind: 'error', body };
}

export function deliveryError(promptKey: string, reason: string): StatusUpdate {
  return { cause: `undelivered/${promptKey}`, kind: 'error', body: `Doorsill could not deliver this. ${reason}` };
}

export function refusedAnswerError(answer: StatusUpdate, providerName: string): StatusUpdate {
  const body = `The agent finished, but ${providerName} refused its reply. The reply is kept in Doorsill.`;
  return { cause: `refused/${answer.cause}`, kind: 'error', body };
}
