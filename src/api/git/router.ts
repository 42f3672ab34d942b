import { pipeline } from 'node:stream/promises';
import { type ErrorRequestHandler, type Request, type Response, Router } from 'express';
import { messageOf, Refusal } from '../../platform/failures.js';
import type { GitOperation, GitRemote } from '../../providers/git-host.js';
import type { ApiDependencies } from '../dependencies.js';
import { describeFailure } from '../errors.js';
import { admit } from './admit.js';
import { lfsRouter, lfsType } from './lfs.js';
import { receivePack } from './receive-pack.js';
import { sendToRemote } from './upstream.js';

const operations = new Map<unknown, GitOperation>([
  ['git-upload-pack', 'read'],
  ['git-receive-pack', 'write'],
]);

/** The git gateway: smart HTTP and Git LFS, under `/OWNER/NAME.git`. Only these paths are passed on. */
export function gitRouter(api: ApiDependencies): Router {
  const repository = Router({ mergeParams: true })
    .get('/info/refs', async (request, response) => {
      const { service } = request.query;
      const operation = operations.get(service);
      if (!operation || typeof service !== 'string')
        throw new Refusal('forbidden', "The gateway speaks only git's smart HTTP.");
      const { remote } = await admit(api, request, operation);
      await relay(remote, `/info/refs?service=${service}`, request, response);
    })
    .post('/git-upload-pack', async (request, response) => {
      await relay((await admit(api, request, 'read')).remote, '/git-upload-pack', request, response);
    })
    .post('/git-receive-pack', async (request, response) => {
      await receivePack(api, await admit(api, request, 'write'), request, response);
    })
    .use('/info/lfs', lfsRouter(api));

  return Router()
    .use((request, response, next) => {
      response.set('Cache-Control', 'no-store');
      // Git sends a token as the password, under any user's name.
      const basic = request.get('Authorization')?.match(/^Basic +(\S+)$/i)?.[1];
      if (basic)
        request.headers.authorization = `Bearer ${Buffer.from(basic, 'base64')
          .toString()
          .replace(/^[^:]*:/, '')}`;
      next();
    })
    .use(api.callers.limit)
    .use('/:owner/:name', repository)
    .use(() => {
      throw new Refusal('not-found', 'The git gateway has no such path. A repository is at /git/OWNER/NAME.git.');
    })
    .use(inWordsThatGitPrints(api));
}

const passedOn = ['accept', 'accept-encoding', 'content-encoding', 'content-length', 'content-type', 'git-protocol'];

async function relay(remote: GitRemote, path: string, request: Request, response: Response): Promise<void> {
  const isPost = request.method === 'POST';
  const names = passedOn.filter((name) => isPost || !name.startsWith('content-'));
  const answer = await sendToRemote(remote, path, {
    method: isPost ? 'POST' : 'GET',
    headers: Object.fromEntries(names.map((name) => [name, request.get(name)])),
    body: isPost ? request : undefined,
  });
  for (const name of ['content-type', 'content-encoding']) {
    const value = answer.headers[name];
    if (value) response.setHeader(name, value);
  }
  await pipeline(answer, response);
}

/** Git prints a failure's plain text, and Git LFS the `message` of its JSON. */
function inWordsThatGitPrints({ log }: ApiDependencies): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    if (response.headersSent || response.destroyed) {
      log.info({ path: request.path }, `A transfer through the git gateway ended early. ${messageOf(error)}`);
      return void response.destroy();
    }
    const { status, detail } = describeFailure(error, request, log);
    if (status === 401) response.set('WWW-Authenticate', 'Basic realm="Doorsill"');
    response.status(status);
    if (request.path.includes('/info/lfs/')) response.type(lfsType).json({ message: detail });
    else response.type('text').send(`${detail}\n`);
  };
}
