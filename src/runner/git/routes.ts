// Decides, once for each repository, whether git uses this machine's credentials or the git gateway.

import type { Gateway } from '../../client/agent-calls.js';
import { ApiError } from '../../client/http.js';
import type { Environment, RunnerLog } from '../options.js';
import { ServerLink } from '../server-link.js';
import { type Clone, Clones } from './clones.js';
import { type Git, gitWith, ifGitFails } from './git.js';
import { checkClone, readCloneName } from './repository.js';
import type { Route } from './settings.js';

type OpenGateway = Extract<Gateway, { isOpen: true }>;

interface Asking {
  link: ServerLink;
  log: RunnerLog;
  handle: string;
  gitEnvironment: Environment;
  isSandboxed: boolean;
}

export class Routes {
  readonly #known = new Map<Clone, Route>();

  constructor(private readonly asking: Asking) {}

  /** Before any work is leased. Throws a `RunnerError` if one of the operator's clones can reach its remote in no way. */
  async check(clones: Clones, signal: AbortSignal): Promise<void> {
    const { isSandboxed, gitEnvironment, log } = this.asking;
    const git = gitWith(gitEnvironment, signal);
    for (const name of isSandboxed ? clones.served : []) {
      const gateway = await this.#ask(name, signal);
      if (!gateway.isOpen)
        log.warn(
          { repo: name, cause: gateway.reason },
          'With no git gateway, a sandboxed agent cannot push, or have submodules and large files',
        );
    }
    await Promise.all(
      clones.ofOperator.map(async (clone) => {
        const isOnHost = await readCloneName(git, clone.path);
        if (isSandboxed && (await this.of(clone, signal)).hostUrl) return;
        try {
          clone.base = await checkClone(git, clone.path);
        } catch (error) {
          const gateway = isOnHost && (await this.#ask(clone.name, AbortSignal.timeout(10_000)).catch(() => undefined));
          if (!gateway || !gateway.isOpen) throw error;
          log.info({ repo: clone.name }, 'The clone cannot reach its origin, so git will use the gateway');
          this.#known.set(clone, await this.#describe(clone, gateway, git));
        }
      }),
    );
  }

  async of(clone: Clone, signal: AbortSignal): Promise<Route> {
    const known = this.#known.get(clone);
    if (known) return known;
    const { isSandboxed, gitEnvironment } = this.asking;
    const gateway = isSandboxed || clone.options.hasUsualUrl ? await this.#ask(clone.name, signal) : undefined;
    const route = await this.#describe(clone, gateway?.isOpen ? gateway : undefined, gitWith(gitEnvironment, signal));
    this.#known.set(clone, route);
    return route;
  }

  #ask(repo: string, wanted: AbortSignal): Promise<Gateway> {
    return this.asking.link
      .persist(wanted, (api, signal) => api.getGateway(repo, signal))
      .catch((error: unknown) => {
        // A server of an earlier release has no such route.
        if (error instanceof ApiError) return { isOpen: false, reason: error.message };
        throw error;
      });
  }

  async #describe({ name, options }: Clone, gateway: OpenGateway | undefined, git: Git): Promise<Route> {
    const { handle, isSandboxed, gitEnvironment } = this.asking;
    const read = (key: string): Promise<string> => git(options.path ?? '/', ['config', key]).catch(ifGitFails(''));
    const [given, author, email] = await Promise.all([
      options.path ? read('remote.origin.url') : (options.url ?? '').replace('*', name.replace(/.*\//, '')),
      read('user.name'),
      read('user.email').then((address) => address || gitEnvironment.EMAIL),
    ]);
    return {
      name,
      origin: gateway && isSandboxed ? `${gateway.hostUrl}/${name}.git` : given,
      hostUrl: gateway?.hostUrl,
      author: { name: author || handle, email: email || gateway?.authorEmail || `${handle}@doorsill.invalid` },
      lacksAuthor: !author || !email,
    };
  }
}
