import { shorten } from './text.js';
import { turnLimits } from './turns.js';

/** Something to tell a Linear session. One cause makes one update, however often it is queued. */
export interface SessionUpdate {
  cause: string;
  kind: 'thought' | 'link' | 'response' | 'error';
  body: string;
}

export const acknowledgement = {
  cause: 'received',
  kind: 'thought',
  body: 'Received. Passing this to an agent.',
} as const satisfies SessionUpdate;

export const topicLink: SessionUpdate = { cause: 'link', kind: 'link', body: 'Open in Doorsill' };

export const alreadyHandled: SessionUpdate = {
  cause: 'replayed',
  kind: 'response',
  body: 'Doorsill has already handled this request.',
};

export function turnResponse(turnId: string, agent: string, reply: string | undefined): SessionUpdate {
  return { cause: `turn/${turnId}`, kind: 'response', body: reply ?? `The agent ${agent} finished without a reply.` };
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

const linearBodyLimit = 250_000;

export function fitForLinear(body: string, linkToWhole: string): string {
  if (body.length <= linearBodyLimit) return body;
  const ending = `\n\n[Read the whole reply in Doorsill](${linkToWhole})`;
  return shorten(body, linearBodyLimit - ending.length) + ending;
}

function inlineCode(text: string): string {
  return `\`${shorten(text, 500)
    .replace(/[`\s]+/g, ' ')
    .trim()}\``;
}
