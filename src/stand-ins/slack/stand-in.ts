// Slack's incoming webhooks, on loopback. Statuses and codes are those of Slack's own list of their errors.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { FaultQueue } from '../fault-queue.js';
import { listenOnLoopback } from '../listen-on-loopback.js';
import { payload, render, type SlackMessage } from './message.js';

const statuses = {
  ok: 200,
  invalid_payload: 400,
  invalid_blocks: 400,
  no_text: 400,
  action_prohibited: 403,
  no_service: 404,
  channel_not_found: 404,
  channel_is_archived: 410,
  rate_limited: 429,
  rollup_error: 500,
};
type Code = keyof typeof statuses;

export interface SlackChannel {
  /** Of its incoming webhook. */
  url: string;
  messages: SlackMessage[];
  /** What each request was answered. */
  answers: Code[];
  faults: FaultQueue<{ code: Exclude<Code, 'ok'>; times?: number }>;
}

export interface SlackStandIn {
  addChannel(): SlackChannel;
  close(): Promise<void>;
}

/** Slack takes a message a second, and short bursts of a size that it does not publish. */
const burst = 3;

export async function startSlackStandIn(): Promise<SlackStandIn> {
  const channels = new Map<string, SlackChannel & { postedAt: number[] }>();

  async function answer(request: IncomingMessage): Promise<Code> {
    const body = await json(request).catch(() => undefined);
    const channel = channels.get(request.url ?? '');
    if (!channel) return 'no_service';
    const isJson = request.method === 'POST' && request.headers['content-type']?.startsWith('application/json');
    const isTooFast = performance.now() - (channel.postedAt.at(-burst) ?? -Infinity) < burst * 1000;
    const code = channel.faults.take(() => true)?.code ?? (isTooFast ? 'rate_limited' : post(channel, isJson && body));
    if (code === 'ok') channel.postedAt.push(performance.now());
    channel.answers.push(code);
    return code;
  }

  const server = await listenOnLoopback((request, response) => {
    void answer(request).then((code) =>
      response.writeHead(statuses[code], code === 'rate_limited' ? { 'Retry-After': '1' } : {}).end(code),
    );
  });
  return {
    close: server.close,
    addChannel() {
      const path = `/services/T0STANDIN/B0STANDIN/${randomBytes(12).toString('hex')}`;
      const channel: SlackChannel = { url: server.url + path, messages: [], answers: [], faults: new FaultQueue() };
      channels.set(path, { ...channel, postedAt: [] });
      return channel;
    },
  };
}

function post({ messages }: SlackChannel, body: unknown): Code {
  const { data, error } = payload.safeParse(body);
  if (!data) return error.issues[0]?.path[0] === 'blocks' ? 'invalid_blocks' : 'invalid_payload';
  if (!data.text && !data.blocks?.length) return 'no_text';
  messages.push(render(data));
  return 'ok';
}
