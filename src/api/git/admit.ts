import type { Request } from 'express';
import { Refusal } from '../../platform/failures.js';
import { allowWhileMoving } from '../../platform/http/arrival.js';
import { repoNameForm } from '../../platform/shared/repositories.js';
import { gitHostOf } from '../../providers/forges.js';
import type { GitOperation } from '../../providers/git-host.js';
import { type Reach, reachRepository } from '../../writes/gateway/reach.js';
import type { ApiDependencies } from '../dependencies.js';
import { silenceMs } from './upstream.js';

/** Lets a request through to the repository that its path names, or refuses it. */
export async function admit(api: ApiDependencies, request: Request, operation: GitOperation): Promise<Reach> {
  const caller = await api.callers.require('agent', request);
  const repo = `${String(request.params.owner)}/${String(request.params.name).replace(/\.git$/, '')}`;
  if (!repoNameForm.test(repo)) throw new Refusal('not-found', 'A repository is at /git/OWNER/NAME.git.');
  const reach = await reachRepository(api.db, gitHostOf(api.forges), caller, { repo, operation });
  allowWhileMoving(request, silenceMs);
  return reach;
}
