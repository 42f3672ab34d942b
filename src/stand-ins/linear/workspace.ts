import { randomBytes, randomUUID } from 'node:crypto';
import type {
  Comment,
  Issue,
  Label,
  Notification,
  Project,
  Reaction,
  Relation,
  Session,
  Team,
  User,
  WorkflowState,
} from './records.js';

export const WORKSPACE_URL = 'https://linear.app/acme';

const TEAM_NAMES: Record<string, string> = { ENG: 'Engineering', OPS: 'Operations' };
// Oldest first. The first started state by position is neither the oldest nor the newest of them.
const STATES = [
  { name: 'Triage', type: 'triage', position: 0 },
  { name: 'Backlog', type: 'backlog', position: 0 },
  { name: 'Todo', type: 'unstarted', position: 1 },
  { name: 'Blocked', type: 'started', position: 1002 },
  { name: 'In Progress', type: 'started', position: 2 },
  { name: 'In Review', type: 'started', position: 502.5 },
  { name: 'Done', type: 'completed', position: 3 },
  { name: 'Canceled', type: 'canceled', position: 4 },
  { name: 'Duplicate', type: 'duplicate', position: 5 },
];

/** Everything the stand-in knows. People, teams, states and labels come to exist when first named. */
export class Workspace {
  readonly organizationId = randomUUID();
  readonly webhookId = randomUUID();
  readonly oauthClientId = randomBytes(16).toString('hex');
  readonly appUser: User = newApp('Acme Bot', 'acmebot');
  /** Somebody else's agent, installed in the same workspace. */
  readonly otherApp: User = newApp('Other Bot', 'otherbot');
  readonly teams = new Map<string, Team>();
  readonly projects = new Map<string, Project>();
  readonly issues = new Map<string, Issue>();
  readonly issuesAsCreated = new Map<string, Issue>();
  readonly relations = new Map<string, Relation>();
  readonly labels = new Map<string, Label>();
  readonly comments = new Map<string, Comment>();
  readonly reactions = new Map<string, Reaction>();
  readonly sessions = new Map<string, Session>();
  readonly notifications = new Map<string, Notification>();
  readonly guests = new Set<User>();
  readonly #people = new Map<string, User>();
  readonly #states = new Map<string, WorkflowState[]>();
  readonly #lastNumbers = new Map<Team, number>();
  #lastTick = 0;
  #lastSyncId = 0;

  /** The time, never the same twice: a burst of changes runs a few milliseconds ahead of the clock. */
  tick(): string {
    this.#lastTick = Math.max(Date.now(), this.#lastTick + 1);
    return new Date(this.#lastTick).toISOString();
  }

  person(name = 'Test User A'): User {
    return getOrCreate(this.#people, name, (id) => {
      return { id, name, email: `${slug(name)}@acme.example`, url: `${WORKSPACE_URL}/profiles/${slug(name)}` };
    });
  }

  user(id: string): User | undefined {
    return [this.appUser, this.otherApp, ...this.#people.values()].find((user) => user.id === id);
  }

  team(key = 'ENG'): Team {
    return getOrCreate(this.teams, key, (id) => ({ id, key, name: TEAM_NAMES[key] ?? key, ...this.stamps() }));
  }

  /** Each team has its own states, so the same name has another ID in another team. */
  states(team: Team): WorkflowState[] {
    return getOrCreate(this.#states, team.id, () =>
      STATES.map((state, index) => {
        const createdAt = shifted(team.createdAt, index);
        return { id: randomUUID(), color: '#d4d4d8', ...state, createdAt, updatedAt: createdAt };
      }),
    );
  }

  state(team: Team, name: string): WorkflowState {
    const state = this.states(team).find((candidate) => candidate.name === name);
    if (state) return state;
    throw new Error(`No state is named "${name}". Use one of: ${STATES.map((each) => each.name).join(', ')}.`);
  }

  label(name: string): Label {
    return getOrCreate(this.labels, name, (id) => ({ id, color: '#dc2626', name, ...this.stamps() }));
  }

  nextNumber(team: Team): number {
    const number = (this.#lastNumbers.get(team) ?? 0) + 1;
    this.#lastNumbers.set(team, number);
    return number;
  }

  /** The fields that every mutation's payload has. */
  outcome(success: boolean): { success: boolean; lastSyncId: number } {
    return { success, lastSyncId: success ? ++this.#lastSyncId : this.#lastSyncId };
  }

  stamps(): { createdAt: string; updatedAt: string } {
    const now = this.tick();
    return { createdAt: now, updatedAt: now };
  }
}

export function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 80);
}

/** What follows the `@` in a mention. */
export function displayName(user: User): string {
  return user.url.slice(user.url.lastIndexOf('/') + 1);
}

export function shifted(time: string, ms: number): string {
  return new Date(Date.parse(time) + ms).toISOString();
}

/** For IDs that a test passes in, where a miss is the test's mistake. */
export function known<Entity>(entities: Map<string, Entity>, id: string): Entity {
  const entity = entities.get(id);
  if (!entity) throw new Error(`The Linear stand-in did not create ${id}.`);
  return entity;
}

function newApp(name: string, handle: string): User {
  return { id: randomUUID(), name, email: `${handle}@oauthapp.example`, url: `${WORKSPACE_URL}/profiles/${handle}` };
}

function getOrCreate<Entity>(entities: Map<string, Entity>, key: string, create: (id: string) => Entity): Entity {
  const entity = entities.get(key) ?? create(randomUUID());
  entities.set(key, entity);
  return entity;
}
