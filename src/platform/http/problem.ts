import { type ServerResponse, STATUS_CODES } from 'node:http';

export function sendJson(response: ServerResponse, status: number, body: object, type = 'application/json'): void {
  response.statusCode = status;
  response.setHeader('Content-Type', `${type}; charset=utf-8`).end(JSON.stringify(body));
}

/** Answers with an RFC 9457 problem document. */
export function sendProblem(response: ServerResponse, status: number, detail: string): void {
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, detail };
  sendJson(response, status, problem, 'application/problem+json');
}

/** The status that Express or its body parser gave to a fault in the request, if that is what `error` is. */
export function requestFaultStatus(error: unknown): number | undefined {
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 0;
  return status >= 400 && status < 500 ? status : undefined;
}
