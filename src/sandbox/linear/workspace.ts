import { randomBytes, randomUUID } from 'node:crypto';
import type { Comment, Issue, Label, Project, Session, Team, User, WorkflowState } from './records.js';

export const WORKSPACE_URL = 'https://linear.app/acme';

const TEAM_NAMES: Record<string, string> = { ENG: 'Engineering', OPS: 'Operations' };
const STATE_TYPES: Record<string, string> = {
  Triage: 'triage',
  Backlog: 'backlog',
  Todo: 'unstarted',
  'In Progress': 'started',
  'In Review': 'started',
  Done: 'completed',
  Canceled: 'canceled',
  Duplicate: 'duplicate',
};

/** Everything the stand-in knows. People, teams, states and labels come to exist when first named. */
export class Workspace {
  readonly organizationId = randomUUID();
  readonly webhookId = randomUUID();
  readonly oauthClientId = randomBytes(16).toString('hex');
  readonly appUser: User = {
    id: randomUUID(),
    name: 'Acme Bot',
    email: 'acmebot@oauthapp.example',
    url: `${WORKSPACE_URL}/profiles/acmebot`,
  };
  readonly teams = new Map<string, Team>();
  readonly projects = new Map<string, Project>();
  readonly issues = new Map<string, Issue>();
  readonly comments: Comment[] = [];
  readonly sessions = new Map<string, Session>();
  readonly #people = new Map<string, User>();
  readonly #states = new Map<string, WorkflowState>();
  readonly #labels = new Map<string, Label>();
  readonly #lastNumbers = new Map<Team, number>();
  #lastTick = 0;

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

  team(key = 'ENG'): Team {
    return getOrCreate(this.teams, key, (id) => ({ id, key, name: TEAM_NAMES[key] ?? key, ...this.stamps() }));
  }

  /** Each team has its own states, so the same name has another ID in another team. */
  state(team: Team, name: string): WorkflowState {
    const type = STATE_TYPES[name];
    if (!type) throw new Error(`No state is named "${name}". Use one of: ${Object.keys(STATE_TYPES).join(', ')}.`);
    return getOrCreate(this.#states, `${team.key}/${name}`, (id) => ({ id, color: '#d4d4d8', name, type }));
  }

  label(name: string): Label {
    return getOrCreate(this.#labels, name, (id) => ({ id, color: '#dc2626', name, ...this.stamps() }));
  }

  nextNumber(team: Team): number {
    const number = (this.#lastNumbers.get(team) ?? 0) + 1;
    this.#lastNumbers.set(team, number);
    return number;
  }

  stamps(): { createdAt: string; updatedAt: string } {
    const now = this.tick();
    return { createdAt: now, updatedAt: now };
  }
}

export function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 80);
}

/** For IDs that a test passes in, where a miss is the test's mistake. */
export function known<Entity>(entities: Map<string, Entity>, id: string): Entity {
  const entity = entities.get(id);
  if (!entity) throw new Error(`The Linear stand-in did not create ${id}.`);
  return entity;
}

function getOrCreate<Entity>(entities: Map<string, Entity>, key: string, create: (id: string) => Entity): Entity {
  const entity = entities.get(key) ?? create(randomUUID());
  entities.set(key, entity);
  return entity;
}
