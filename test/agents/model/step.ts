import type { ServerResponse } from 'node:http';

export interface Call {
  name: string;
  input: unknown;
  /** Codex groups the tools of an MCP server. */
  namespace?: string;
}

/** What the model answers to one request. */
export interface Step {
  think?: string;
  text?: string;
  call?: Call;
}

export type Body = Record<string, unknown> & { tools?: unknown[]; stream?: boolean };

export type Fault = 'no credit' | 'rate limit' | 'outage' | 'bad request';

/** What each answer says that it used. The input does not include what was read from the cache. */
export const tokensPerAnswer = { inputTokens: 1200, outputTokens: 50, cachedTokens: 300 };

/** How one provider's API carries a step, and each fault. */
export interface Dialect {
  path: RegExp;
  answer(step: Step, request: Body, response: ServerResponse, path: string): void;
  faults: Record<Fault, [status: number, body: object]>;
}

export function sendJson(response: ServerResponse, body: object, status = 200, headers = {}): void {
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** An event that has a `type` is sent under that name. */
export function sendEvents(response: ServerResponse, events: (Record<string, unknown> | string)[]): void {
  const frames = events.map((event) => {
    if (typeof event === 'string') return `data: ${event}\n\n`;
    return `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(frames.join(''));
}
