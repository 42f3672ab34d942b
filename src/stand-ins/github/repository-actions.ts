import { installationShape, userShape } from './account-shapes.js';
import type { App, AppPermissions, Association, Installation, Json, Permission, Repository } from './records.js';
import { known, knownRepository, type RepositoryRef } from './references.js';
import { addRepository, claimName } from './repositories.js';
import { repositoryReference } from './repository-shape.js';
import { repositoryView, type RepositoryView } from './views.js';
import { newWebhook, repositoryWebhooks, type Webhook } from './webhook.js';
import type { World } from './world.js';

export interface NewRepository {
  /** `acme/widgets`, private and installed, when nothing is said. */
  owner?: string;
  name?: string;
  private?: boolean;
  installed?: boolean;
  /** Asked before the branches that were pushed here. */
  resolveBranch?: (name: string) => string | undefined;
  /** A bare git repository to stand behind it. It is served at `OWNER/NAME.git`, with Git LFS. */
  gitDirectory?: string;
}

interface AppChange {
  /** The main App when absent. */
  app?: 'reviewer';
  /** With `false`, an installation gains nothing until `acceptPermissions`. */
  accepted?: boolean;
}

/** What owners do. Webhooks are returned unsent, and a repository without the App has none. */
export interface RepositoryActions {
  /** It has a branch `main`. `alice`, `bob` and `pat` may write to it. */
  createRepository: (fields?: NewRepository) => RepositoryView;
  rename: (repo: RepositoryRef, name: string) => Webhook[];
  /** Whatever the permission, the `author_association` is `COLLABORATOR` unless another is given. */
  setPermission: (repo: RepositoryRef, login: string, permission: Permission, association?: Association) => void;
  /** Both Apps come and go together. An owner's first repository makes its installation, and its last ends it. */
  install: (repo: RepositoryRef) => Webhook[];
  uninstall: (repo: RepositoryRef) => Webhook[];
  /** Changes what an App asks for. `undefined` withdraws a permission. */
  setAppPermissions: (changes: AppPermissions, options?: AppChange) => void;
  setAppEvents: (events: string[], options?: Pick<AppChange, 'accepted'>) => void;
  /** The repository's owner accepts all that both Apps now ask for. Tokens issued before gain nothing. */
  acceptPermissions: (repo: RepositoryRef) => void;
  /** Changes only what the API reports, not what it sends or allows. */
  reportInstallation: (repo: RepositoryRef, fields: Json) => void;
  /** The `installation` webhook of the installation that covers the repository. */
  installation: (repo: RepositoryRef) => Webhook[];
  ping: () => Webhook[];
}

export function repositoryActions(world: World): RepositoryActions {
  let lastInstallationId = 5_000;

  function install(app: App, repository: Repository): Installation {
    const { permissions, events } = app;
    const id = (lastInstallationId += 1);
    const fresh = { id, app, permissions, events, owner: repository.owner, repositories: new Set<Repository>() };
    const installation = world.ownerInstallation(app, repository) ?? fresh;
    installation.repositories.add(repository);
    world.installations.add(installation);
    return installation;
  }

  function uninstall(app: App, repository: Repository): Installation {
    const installation = known(world.installation(app, repository), `installation on ${repository.name}`);
    installation.repositories.delete(repository);
    if (installation.repositories.size === 0) world.installations.delete(installation);
    return installation;
  }

  function announce(
    installation: Installation,
    action: 'created' | 'deleted' | 'added' | 'removed',
    repositories: Repository[],
  ): Webhook[] {
    const body = {
      action,
      installation: installationShape(world, installation),
      sender: userShape(world, world.author()),
    };
    const listed = repositories.map(repositoryReference);
    if (action === 'created' || action === 'deleted')
      return [newWebhook('installation', { ...body, repositories: listed })];
    const lists = { repositories_added: [], repositories_removed: [], [`repositories_${action}`]: listed };
    return [newWebhook('installation_repositories', { ...body, ...lists, repository_selection: 'selected' })];
  }

  const actions: RepositoryActions = {
    createRepository({ owner = 'acme', name = 'widgets', installed = true, ...fields } = {}) {
      const settings = {
        private: fields.private ?? true,
        fork: false,
        resolveBranch: fields.resolveBranch,
        gitDirectory: fields.gitDirectory,
      };
      const view = repositoryView(
        addRepository(world, { owner: world.user(owner, 'Organization'), name, ...settings }),
      );
      if (installed) actions.install(view);
      return view;
    },

    rename(repo, name) {
      const repository = knownRepository(world, repo);
      const changes = { repository: { name: { from: repository.name } } };
      claimName(world, repository, name);
      return repositoryWebhooks(world, repository, 'repository', world.author(), { action: 'renamed', changes });
    },

    setPermission(repo, login, permission, association = permission === 'none' ? 'NONE' : 'COLLABORATOR') {
      knownRepository(world, repo).collaborators.set(world.user(login), { permission, association });
    },

    install(repo) {
      const repository = knownRepository(world, repo);
      const installation = install(world.mainApp, repository);
      install(world.reviewerApp, repository);
      return announce(installation, installation.repositories.size === 1 ? 'created' : 'added', [repository]);
    },

    uninstall(repo) {
      const repository = knownRepository(world, repo);
      const installation = uninstall(world.mainApp, repository);
      uninstall(world.reviewerApp, repository);
      return announce(installation, installation.repositories.size === 0 ? 'deleted' : 'removed', [repository]);
    },

    setAppPermissions(changes, { app: which, accepted = true } = {}) {
      const app = which ? world.reviewerApp : world.mainApp;
      world.changeApp(app, { permissions: { ...app.permissions, ...changes } }, accepted);
    },

    setAppEvents(events, { accepted = true } = {}) {
      world.changeApp(world.mainApp, { events }, accepted);
    },

    acceptPermissions(repo) {
      for (const app of [world.mainApp, world.reviewerApp]) {
        const installation = known(world.installation(app, knownRepository(world, repo)), 'such installation');
        Object.assign(installation, { permissions: app.permissions, events: app.events });
      }
    },

    reportInstallation(repo, fields) {
      known(world.installation(world.mainApp, knownRepository(world, repo)), 'such installation').reported = fields;
    },

    installation(repo) {
      const installation = known(world.installation(world.mainApp, knownRepository(world, repo)), 'such installation');
      return announce(installation, 'created', [...installation.repositories]);
    },

    ping() {
      const { id, events } = world.mainApp;
      const hook = { type: 'App', id: 1, name: 'web', active: true, events, app_id: id };
      const sender = userShape(world, world.author());
      return [newWebhook('ping', { zen: 'Keep it logically awesome.', hook_id: hook.id, hook, sender })];
    },
  };
  return actions;
}
