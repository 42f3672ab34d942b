import type { IncomingMessage as Request, RequestListener, ServerResponse as Response } from 'node:http';
import { promisify } from 'node:util';
import express from 'express';
import type { Logger } from 'pino';
import { messageOf } from '../platform/failures.js';
import { requestFaultStatus, sendJson, sendProblem } from '../platform/http/problem.js';
import type { Metrics } from '../platform/metrics.js';
import type { Secret } from '../platform/settings/secret.js';
import type { Provider } from '../providers/provider.js';
import { type Drop, type RejectionReason, rejections } from '../providers/webhook.js';
import { capacityInWords, endpointCapacity } from './capacity.js';
import type { NoteWebhook } from './last-seen.js';
import { isSignedBy } from './signature.js';

/** What differs between providers. `Event` is what a verified webhook normalises to. */
export interface Endpoint<Event extends object> {
  provider: Provider;
  secret: Secret;
  deliveryHeader: string;
  signature(request: Request): string | undefined;
  /** Drops a verified webhook whose bytes show that it is of no use, so that it need not be parsed. Never rejects. */
  dropUnread?(body: Buffer, request: Request): Promise<Drop | undefined>;
  /** Throws, naming the cause, if the body is malformed. */
  read(body: Buffer, request: Request): Event | Drop;
  /** Resolves once Temporal holds the delivery, or with the reason why it need not. */
  hold(deliveryId: string, event: Event): Promise<Drop | undefined>;
}

interface Telemetry {
  log: Logger;
  metrics: Metrics;
  note: NoteWebhook;
}

export function header(request: Request, name: string): string | undefined {
  return request.headers[name.toLowerCase()]?.toString();
}

class Rejection extends Error {
  constructor(
    readonly reason: RejectionReason,
    message: string,
  ) {
    super(message);
  }
}

const readBytes = promisify(express.raw({ type: () => true, limit: '5mb', inflate: false }));

/** Verifies, normalises, starts the workflow, answers. Every webhook ends in exactly one counter. */
export function webhookHandler<Event extends object>(
  endpoint: Endpoint<Event>,
  { log, metrics, note }: Telemetry,
): RequestListener {
  const { provider } = endpoint;
  const admit = endpointCapacity();
  return (request, response) => void handle(request, response);

  async function handle(request: Request, response: Response): Promise<void> {
    const deliveryId = header(request, endpoint.deliveryHeader)?.match(/^[0-9A-Za-z-]{1,64}$/)?.[0];
    try {
      if (!admit(request, response))
        throw new Rejection('busy', `Too many webhooks at once. The limit is ${capacityInWords}. Send it again.`);
      const body = await verifiedBody(endpoint, request, response);
      if (!deliveryId) {
        throw new Rejection('bad_delivery_id', `${endpoint.deliveryHeader} must be 1 to 64 letters, digits or dashes.`);
      }
      const event =
        (await endpoint.dropUnread?.(body, request)) ??
        (await orReject('malformed', 'The body is malformed: ', () => endpoint.read(body, request)));
      const dropped = 'drop' in event ? event : await orReject('not_held', '', () => endpoint.hold(deliveryId, event));

      sendJson(response, 200, dropped ? { outcome: 'dropped', reason: dropped.drop } : { outcome: 'accepted' });
      note(provider, dropped?.drop === 'stale_timestamp' ? dropped.drop : 'handled');
      if (dropped) {
        metrics.webhooksDropped.inc({ provider, reason: dropped.drop });
        // On a busy installation, most webhooks are dropped.
        const level = dropped.drop === 'stale_timestamp' ? 'warn' : 'debug';
        log[level]({ provider, deliveryId, reason: dropped.drop }, `Webhook dropped. ${dropped.detail}`);
      } else {
        metrics.webhooksAccepted.inc({ provider });
        log.info({ provider, deliveryId }, 'Webhook accepted');
      }
    } catch (error) {
      if (!(error instanceof Rejection)) {
        log.error({ err: error, provider, deliveryId }, 'Webhook failed');
        return void response.destroy();
      }
      // What has no signature at all is a passing scanner's, not the provider's.
      if (endpoint.signature(request)) note(provider, error.reason);
      metrics.webhooksRejected.inc({ provider, reason: error.reason });
      log.warn({ provider, deliveryId, reason: error.reason }, `Webhook rejected. ${error.message}`);
      sendProblem(response, rejections[error.reason], publicDetail(error));
    }
  }
}

async function verifiedBody<Event extends object>(
  endpoint: Endpoint<Event>,
  request: Request,
  response: Response,
): Promise<Buffer> {
  await readBytes(request, response).catch((error: unknown) => {
    throw requestFaultStatus(error) === 413
      ? new Rejection('too_large', 'The body is over the limit of 5 MiB.')
      : new Rejection('incomplete', `The body could not be read: ${messageOf(error)}`);
  });
  const body = 'body' in request && Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const secret = await orReject('no_secret', '', () => endpoint.secret.read());
  if (isSignedBy(secret, body, endpoint.signature(request))) return body;
  throw new Rejection('bad_signature', `The signature is missing, or was not made with ${endpoint.secret.name}.`);
}

async function orReject<Result>(
  reason: RejectionReason,
  lead: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Rejection(reason, lead + messageOf(error));
  }
}

/** Our own troubles can name paths and addresses, which are for the log. */
function publicDetail({ reason, message }: Rejection): string {
  if (reason === 'no_secret') return 'Doorsill has no signing secret to check this with.';
  return reason === 'not_held' ? 'Doorsill could not store this in time. Send it again.' : message;
}
