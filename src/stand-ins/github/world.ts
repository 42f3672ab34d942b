import { Clock } from './clock.js';
import { common, EVENTS } from './permissions.js';
import type { App, Artifact, Id, Identified, Installation, Repository, User } from './records.js';

/** A login, null for a deleted account, or a bot that webhooks call by another name than REST does. */
export type Author = string | null | { login: string; webhookLogin: string };

/** These may write to every new repository. */
export const PEOPLE = { author: 'alice', reviewer: 'bob', patOwner: 'pat' };

/** Everything the stand-in knows. Names are matched without regard to case. */
export class World {
  readonly clock = new Clock();
  readonly createdAt = this.clock.now();
  readonly webUrl: string;
  readonly apiUrl: string;

  readonly users = new Map<string, User>();
  /** By lower-case full name, former names too. */
  readonly repositories = new Map<string, Repository>();
  readonly repositoriesById = new Map<string, Repository>();
  /** By node ID: an issue's, or a pull request's own. */
  readonly nodes = new Map<string, Artifact>();
  /** The logins that have reacted with eyes, by the node ID of an issue, a pull request, a comment or a review. */
  readonly eyes = new Map<string, Set<string>>();
  readonly installations = new Set<Installation>();
  readonly #apps = new Map<string, App>();
  #lastId = 1_000_000n;

  readonly mainApp = this.app('doorsill');
  readonly reviewerApp = this.app('doorsill-reviewer');

  constructor(urls: { webUrl: string; apiUrl: string }) {
    this.webUrl = urls.webUrl;
    this.apiUrl = urls.apiUrl;
    for (const login of [...Object.values(PEOPLE), 'ghost']) this.user(login);
  }

  nextId(): Id {
    this.#lastId += 1n;
    return this.#lastId > Number.MAX_SAFE_INTEGER ? this.#lastId : Number(this.#lastId);
  }

  useHugeIds(): void {
    if (this.#lastId < 2n ** 53n) this.#lastId = 2n ** 53n;
  }

  identify(nodePrefix: string): Identified {
    const id = this.nextId();
    return { id, nodeId: `${nodePrefix}_${Buffer.from(String(id)).toString('base64url')}` };
  }

  /** Gets or creates it. */
  user(login: string, type: User['type'] = login.endsWith('[bot]') ? 'Bot' : 'User'): User {
    const create = (): User => ({ ...this.identify(type === 'Bot' ? 'BOT' : 'U'), login, webhookLogin: login, type });
    return getOrCreate(this.users, login.toLowerCase(), create);
  }

  author(by: Author = PEOPLE.author): User | null {
    if (by === null) return null;
    if (typeof by === 'string') return this.user(by);
    return Object.assign(this.user(by.login, 'Bot'), { webhookLogin: by.webhookLogin });
  }

  /** Gets or creates it, with its bot. */
  app(slug: string): App {
    return getOrCreate(this.#apps, slug, () => {
      const app: App = {
        id: 100 + this.#apps.size,
        events: Object.keys(EVENTS),
        slug,
        permissions: {
          metadata: 'read',
          contents: 'read',
          issues: 'write',
          pull_requests: 'write',
          checks: 'read',
          statuses: 'read',
          actions: 'read',
        },
      };
      this.bot(app).app = app;
      return app;
    });
  }

  /** What an App gives up is lost everywhere at once. What it gains waits for each owner, unless `accepted`. */
  changeApp(app: App, changes: Partial<Pick<App, 'permissions' | 'events'>>, accepted: boolean): void {
    const { permissions, events } = Object.assign(app, changes);
    for (const installation of [...this.installations].filter((each) => each.app === app)) {
      installation.permissions = accepted ? permissions : common(installation.permissions, permissions);
      installation.events = events.filter((event) => accepted || installation.events.includes(event));
    }
  }

  bot(app: App): User {
    return this.user(`${app.slug}[bot]`);
  }

  /** The App's installation on that repository's owner, whether or not it covers the repository. */
  ownerInstallation(app: App, { owner }: Repository): Installation | undefined {
    return [...this.installations].find((installation) => installation.app === app && installation.owner === owner);
  }

  installation(app: App, repository: Repository): Installation | undefined {
    const installation = this.ownerInstallation(app, repository);
    return installation?.repositories.has(repository) ? installation : undefined;
  }
}

export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}
