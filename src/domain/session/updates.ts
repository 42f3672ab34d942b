// All that Doorsill says in Linear.
import { askText, type Question } from '../../conversations/ask.js';
import { shorten } from '../../platform/text.js';
import type { PlanStep } from '../../turns/log-entry.js';
import { turnLimits } from '../../turns/turn.js';

/** Something to tell a Linear session. One cause makes one update, however often it is queued. */
export interface SessionUpdate {
  cause: string;
  /** `news` goes as an action while there is work behind the session, and as a response when there is none. */
  kind:
    'thought' | 'action' | 'news' | 'elicitation' | 'response' | 'error' | 'link' | 'plan' | 'start_issue' | 'prompt';
  body: string;
  detail?: {
    /** An action's verb. Its parameter is the body. */
    action?: string;
    turnId?: string;
    askId?: string;
    options?: Question['options'];
    url?: string;
    steps?: PlanStep[];
    /** It is sent with `LINEAR_STATUS=link` too. */
    always?: boolean;
    /** It only closes the session, so a comment's thread gets no words. */
    formality?: boolean;
    stopped?: boolean;
  };
}

export const acknowledgement = {
  cause: 'received',
  kind: 'thought',
  body: 'Received. Passing this to an agent.',
  detail: { always: true },
} as const satisfies SessionUpdate;

export const topicLink: SessionUpdate = {
  cause: 'link',
  kind: 'link',
  body: 'Open in Doorsill',
  detail: { always: true },
};
export const issueStart: SessionUpdate = { cause: 'start', kind: 'start_issue', body: '' };

export function promptMark(key: string): SessionUpdate {
  return { cause: key, kind: 'prompt', body: '' };
}

export function turnStarted(turnId: string, agent: string, attempt: number): SessionUpdate {
  const body = attempt === 1 ? `as ${agent}` : `as ${agent}, attempt ${attempt}`;
  return { cause: `started/${turnId}`, kind: 'action', body, detail: { action: 'Working', turnId } };
}

export function planUpdate(steps: PlanStep[]): SessionUpdate {
  const shown = steps.filter(({ content }) => content.trim() !== '').slice(0, 100);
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
): SessionUpdate {
  return { cause: `pull/${key}`, kind: 'news', body: `pull request [${name}](${url})`, detail: { action: what } };
}

export function pullRequestLink(name: string, url: string): SessionUpdate {
  return { cause: `link/${url}`, kind: 'link', body: `Pull request ${name}`, detail: { url } };
}

export function capReached(key: string): SessionUpdate {
  const body = 'further automatic turns, at their cap. Write here to resume them';
  return { cause: `cap/${key}`, kind: 'news', body, detail: { action: 'Holding' } };
}

/** Linear shows options for one question only. */
export function elicitation(askId: string, questions: Question[]): SessionUpdate {
  const [only] = questions.length === 1 ? questions : [];
  const options = only?.options.length ? only.options : undefined;
  return {
    cause: `ask/${askId}`,
    kind: 'elicitation',
    body: options && only ? only.text : askText(questions),
    detail: { askId, options },
  };
}

export function turnResponse(turnId: string, agent: string, reply: string | undefined): SessionUpdate {
  return { cause: `turn/${turnId}`, kind: 'response', body: reply ?? `The agent ${agent} finished without a reply.` };
}

export function stopResponse(key: string): SessionUpdate {
  const body = 'Stopped. Write again to resume the same conversation.';
  return { cause: `stop/${key}`, kind: 'response', body, detail: { always: true, stopped: true } };
}

export function droppedResponse(promptKey: string): SessionUpdate {
  const body = 'This was written before the work was stopped, so no agent gets it. Write again to resume.';
  return { cause: `dropped/${promptKey}`, kind: 'response', body, detail: { always: true, stopped: true } };
}

export function sessionsOff(promptKey: string): SessionUpdate {
  const body =
    'This Doorsill does not take work from agent sessions. It answers comments that mention it, in their own thread. ' +
    'An admin can add `sessions` to `LINEAR_TRIGGERS`.';
  return { cause: `off/${promptKey}`, kind: 'response', body, detail: { always: true } };
}

export function parkedError(turnId: string, agent: string, error: string): SessionUpdate {
  const body =
    `The agent ${agent} tried this ${turnLimits.attempts} times and could not finish, so Doorsill has parked it. ` +
    `Once the agent is mended, send the request again. The last attempt ended with: ${inlineCode(error)}`;
  return { cause: `parked/${turnId}`, kind: 'error', body };
}

export function deliveryError(promptKey: string, reason: string): SessionUpdate {
  return { cause: `undelivered/${promptKey}`, kind: 'error', body: `Doorsill could not deliver this. ${reason}` };
}

export function refusedResponseError(response: SessionUpdate): SessionUpdate {
  const body = 'The agent finished, but Linear refused its reply. The reply is kept in Doorsill.';
  return { cause: `refused/${response.cause}`, kind: 'error', body };
}

function inlineCode(text: string): string {
  return `\`${shorten(text, 500)
    .replace(/[`\s]+/g, ' ')
    .trim()}\``;
}
