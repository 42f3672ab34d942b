import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { dialects } from './dialects.js';
import { type Body, type Fault, sendJson, type Step } from './step.js';

/** A function is called when its turn comes, for a step that depends on what has happened by then. */
type Scripted = Step | (() => Promise<Step>);

/**
 * A model on loopback that answers from a script, in the API of whichever agent calls it. It is the agents' proxy too,
 * and refuses and records whatever they would send to any other host.
 */
export async function startScriptedModel(host = '127.0.0.1') {
  const script: Scripted[] = [];
  const model = {
    url: '',
    /** The body of each request that a step answered. */
    requests: [] as string[],
    /** The path of each, where Gemini names its model. */
    paths: [] as string[],
    /** The key or token that each was sent with. */
    keys: [] as string[],
    /** How many requests were answered that were no part of the conversation. */
    sideJobs: 0,
    outsideRequests: [] as string[],
    /** While it is set, every request meets it. */
    fault: undefined as Fault | undefined,
    /** A request that holds these words is a bad request. */
    forbiddenWords: undefined as string | undefined,
    willAnswer: (...steps: (Scripted | Step[])[]) => void script.push(...steps.flat()),
    close: () => (server.close(), server.closeAllConnections()),
  };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url!.split('?')[0]!;
    const raw = await text(request);
    if (!path.startsWith('/')) {
      model.outsideRequests.push(path);
      return sendJson(response, {}, 403);
    }
    if (/count_?tokens$/i.test(path)) return sendJson(response, { input_tokens: 100, totalTokens: 100 });
    const dialect = dialects.find((one) => one.path.test(path));
    if (!dialect) return sendJson(response, {}, 404);
    const fault = model.forbiddenWords && raw.includes(model.forbiddenWords) ? 'bad request' : model.fault;
    if (fault) {
      const [status, error] = dialect.faults[fault];
      return sendJson(response, error, status, { 'Retry-After': '0', 'Retry-After-Ms': '1' });
    }

    const body: Body = JSON.parse(raw);
    // A request that lists no tools is a side job, such as a title.
    if (!body.tools?.length) {
      model.sideJobs++;
      return dialect.answer({ text: 'A side answer.' }, body, response, path);
    }
    model.requests.push(raw);
    model.paths.push(path);
    model.keys.push(
      String(request.headers['x-api-key'] ?? request.headers['x-goog-api-key'] ?? request.headers.authorization),
    );
    const step = script.shift() ?? { text: 'The script has run out.' };
    dialect.answer(typeof step === 'function' ? await step() : step, body, response, path);
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  server.on('connect', (request, socket) => {
    model.outsideRequests.push(request.url!);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, host), 'listening');
  model.url = `http://${host}:${(server.address() as AddressInfo).port}`;
  return model;
}
