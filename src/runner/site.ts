import { withGitSettings } from './git/settings.js';
import { type Launch, ProcessGroup } from './process-group.js';
import type { Room } from './sandbox/policy.js';
import { Sandbox } from './sandbox/sandbox.js';

/** What a topic's commands run under: the agent's, and those that set up its worktrees. */
export interface Site {
  gitSettings: string[];
  /** Undefined with no sandbox. */
  confinement?: { sandbox: Sandbox; rooms: Room[] };
}

/** The one way in which a command of the operator's is started. Only the agent is given its login. */
export function startAt({ gitSettings, confinement }: Site, launch: Launch, as?: 'agent'): Promise<ProcessGroup> {
  const withGit = { ...launch, environment: withGitSettings(launch.environment, gitSettings) };
  return confinement ? confinement.sandbox.start(confinement.rooms, withGit, as) : ProcessGroup.start(withGit);
}

/** Call it when a turn or a command has ended. Resolves with what people and the agent should know. It never rejects. */
export async function secureSite({ confinement }: Site): Promise<string[]> {
  return confinement ? confinement.sandbox.secure(confinement.rooms) : [];
}

/** Call it when the agent has ended. The runner's own git may have run something of the agent's, so that ends first. */
export async function closeSite(site: Site): Promise<string[]> {
  const { sandbox, rooms = [] } = site.confinement ?? {};
  for (const room of rooms) await sandbox?.leave(room);
  return secureSite(site);
}
