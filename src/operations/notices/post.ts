import { Webhook } from 'standardwebhooks';
import type { Address } from './destinations.js';
import { type Notice, webhookPayload } from './notice.js';
import { slackErrors, slackPayload } from './slack.js';

export interface Failure {
  /** In Doorsill's own words, so that it cannot hold the URL. */
  reason: string;
  /** Sending the same again cannot help. */
  isFinal: boolean;
  retryAfterMs?: number;
}

const timeoutSeconds = 15;
const longestRetryAfterSeconds = 3600;

/** Makes one attempt, and follows no redirect. Resolves with nothing if the notice was taken. */
export async function postNotice(address: Address, notice: Notice, appUrl: string): Promise<Failure | undefined> {
  const { kind, url, secret } = address;
  const body = JSON.stringify((kind === 'slack' ? slackPayload : webhookPayload)(notice, appUrl));
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'Content-Type': 'application/json',
        'User-Agent': 'Doorsill',
        ...(secret && signed(secret, notice.id, body)),
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutSeconds * 1000),
    });
    const said = await beginningOf(response);
    return response.ok ? undefined : failureOf(kind, response, said);
  } catch (error) {
    return { reason: whyUnanswered(error), isFinal: false };
  }
}

/** Each attempt has the notice's ID and a time of its own, since a receiver refuses an old one as a replay. */
function signed(secret: string, id: string, body: string): Record<string, string> {
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
}

/** Reads no more of a failure than its first chunk, and nothing of a success. */
async function beginningOf({ ok, body }: Response): Promise<string> {
  const reader = body?.getReader();
  const chunk = ok ? undefined : await reader?.read().catch(() => undefined);
  await reader?.cancel().catch(() => undefined);
  return new TextDecoder().decode(chunk?.value as Uint8Array | undefined).trim();
}

/** Slack asks that a request it has refused is not repeated. Standard Webhooks has every failure retried but a 410. */
function failureOf(kind: Address['kind'], { status, headers }: Response, said: string): Failure {
  const meaning = kind === 'slack' && slackErrors.get(said);
  const redirect = status < 400 ? ' Doorsill follows no redirect.' : '';
  const wait = headers.get('Retry-After') ?? '';
  const seconds = /^\d+$/.test(wait) ? Number(wait) : (Date.parse(wait) - Date.now()) / 1000;
  return {
    reason: meaning ? `Slack answered ${said}. ${meaning}` : `It answered HTTP ${status}.${redirect}`,
    isFinal: kind === 'slack' ? status < 500 && ![408, 429].includes(status) : status === 410,
    retryAfterMs: seconds > 0 ? Math.ceil(Math.min(seconds, longestRetryAfterSeconds)) * 1000 : undefined,
  };
}

/** Only the code, such as ECONNREFUSED, since the message can name the host. */
function whyUnanswered(error: unknown): string {
  const { name, cause } = error as { name?: string; cause?: { code?: unknown } };
  if (name === 'TimeoutError') return `It did not answer in ${timeoutSeconds} seconds.`;
  return `It could not be reached${typeof cause?.code === 'string' ? ` (${cause.code})` : ''}.`;
}
