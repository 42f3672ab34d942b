// Who may use a repository's git and its large files.
import type { Request, RequestHandler, Response } from 'express';
import { Access, type Caller, canSee } from './access.js';
import { may } from './permissions.js';
import type { Repository } from './records.js';
import { Refusal } from './refusal.js';
import { Responder } from './responder.js';
import { World } from './world.js';

export interface GitCall {
  request: Request;
  response: Response;
  /** Undefined with no credential, which is enough to read a public repository. */
  caller: Caller | undefined;
  repository: Repository & { gitDirectory: string };
  /** Throws unless the caller may do this. */
  require(this: void, level: 'read' | 'write'): void;
  /** The request is to be applied, and its connection then closed with no answer. */
  isCut: boolean;
}

export type GitRoute = (handle: (call: GitCall) => Promise<void>) => RequestHandler;

/** Makes handlers for paths under `/:owner/:name.git`. Of the faults, `unavailable`, `unauthorized`, `hang` and `cut` apply. */
export function gitRoute(world: World, access: Access, responder: Responder): GitRoute {
  function enter(request: Request): Pick<GitCall, 'caller' | 'repository' | 'require'> {
    const basic = request.get('Authorization')?.match(/^Basic (\S+)$/)?.[1];
    if (request.get('Authorization') && !basic) throw new Refusal(401, 'invalid credentials');
    const caller = basic ? access.caller(atob(basic).replace(/^[^:]*:/, '')) : undefined;
    const repository = world.repositories.get(
      `${String(request.params.owner)}/${String(request.params.name)}`.toLowerCase(),
    );
    const isVisible = repository?.private === false || (repository && caller && canSee(caller, repository));
    if (!repository?.gitDirectory || !isVisible) throw new Refusal(caller ? 404 : 401, 'Repository not found.');
    return {
      caller,
      repository: repository as GitCall['repository'],
      require(level) {
        if (level === 'read' && !repository.private) return;
        if (!caller) throw new Refusal(401, 'No anonymous write access.');
        if (!canSee(caller, repository) || !may(caller, repository, 'contents', level))
          throw new Refusal(403, 'Write access to repository not granted.');
      },
    };
  }

  return (handle) => async (request, response) => {
    const { logged, fault } = responder.receive(request, response);
    if (fault?.kind === 'hang') return;
    try {
      if (fault?.kind === 'unavailable') throw new Refusal(502, 'Bad Gateway');
      if (fault?.kind === 'unauthorized') throw new Refusal(401, 'Invalid username or token.');
      await handle({ request, response, ...enter(request), isCut: fault?.kind === 'cut' });
    } catch (error) {
      if (!(error instanceof Refusal)) return void response.destroy();
      if (error.status === 401) response.set('WWW-Authenticate', 'Basic realm="GitHub"');
      response.status(error.status).type('text').send(error.message);
    }
    logged.status = response.statusCode;
  };
}
