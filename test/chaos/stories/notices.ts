import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import type { Need } from '../../../src/client/index.js';
import { listenOnLoopback } from '../../../src/stand-ins/listen-on-loopback.js';
import type { Evidence } from '../evidence.js';
import type { Fault } from '../faults.js';
import type { Stage } from '../stage.js';

/** A webhook destination. People answer an ask, or raise a budget, only once it has told them to. */
export async function receiveNotices({ admin, own }: Stage) {
  const received: Evidence['notices'] = [];
  const needs: Need[] = [];
  let outages = 0;

  function isSigned(body: string, { headers }: IncomingMessage): boolean {
    try {
      return Boolean(new Webhook(secret!).verify(body, headers as Record<string, string>));
    } catch {
      return false;
    }
  }

  async function take(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    if (outages > 0) return void response.writeHead(503).end();
    const told: Need[] = JSON.parse(body).data.needs;
    const askKeys = told.flatMap(({ kind, key }) => (kind === 'ask' ? key : []));
    received.push({ id: String(request.headers['webhook-id']), isSigned: isSigned(body, request), askKeys });
    needs.push(...told);
    response.end();
  }

  const { url } = own(await listenOnLoopback((request, response) => void take(request, response).catch(() => {})));
  const { secret } = await admin.addNoticeDestination({ kind: 'webhook', url });
  const outage: Fault = async (_which, lastsMs) => {
    outages += 1;
    await setTimeout(lastsMs);
    outages -= 1;
  };
  return {
    received,
    outage,
    hasTold: (kind: Need['kind'], topicId: string) =>
      needs.some((need) => need.kind === kind && need.topic?.id === topicId),
  };
}
