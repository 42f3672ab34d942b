import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { found, invalidInput, validated } from './errors.js';
import { activityInput, sessionUpdateInput } from './mutation-inputs.js';
import type { Activity, ExternalUrl } from './records.js';
import { replyInThread } from './sessions.js';
import type { Workspace } from './workspace.js';

/** Emitted synchronously, as each is stored. */
export interface LinearEvents {
  activity: [sessionId: string, activity: Activity];
  externalUrl: [sessionId: string, link: ExternalUrl];
}

export interface MutationContext {
  /** Check the input, store nothing, and answer `success: false`. */
  unsuccessful: boolean;
}

// The newest activity decides, so a late thought reopens a finished session.
const STATUS_AFTER = {
  thought: 'active',
  action: 'active',
  elicitation: 'awaitingInput',
  response: 'complete',
  error: 'error',
};

/** Resolvers for the fields of `Mutation`. */
export function mutations(workspace: Workspace, events: EventEmitter<LinearEvents>): object {
  const activityIds = new Set<string>();
  let lastSyncId = 0;

  return {
    agentActivityCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { agentSessionId, id, ...fields } = validated(activityInput, args.input);
      const session = found('AgentSession', workspace.sessions.get(agentSessionId));
      const agentActivity = { id: id ?? randomUUID(), ...fields };
      if (unsuccessful) return { success: false, lastSyncId, agentActivity };
      if (activityIds.has(agentActivity.id)) {
        throw invalidInput('conflict on insert of AgentActivity', `Entity AgentActivity with id ${id} already exists.`);
      }

      const { content } = fields;
      activityIds.add(agentActivity.id);
      session.activities.push(agentActivity);
      session.status = STATUS_AFTER[content.type];
      session.updatedAt = workspace.tick();
      if (content.type === 'response') replyInThread(workspace, session, workspace.appUser, content.body);
      events.emit('activity', session.id, agentActivity);
      return { success: true, lastSyncId: ++lastSyncId, agentActivity };
    },

    agentSessionUpdate(args: { id: string; input: unknown }, { unsuccessful }: MutationContext) {
      const { externalUrls, addedExternalUrls, plan } = validated(sessionUpdateInput, args.input);
      const agentSession = found('AgentSession', workspace.sessions.get(args.id));
      if (unsuccessful) return { success: false, lastSyncId, agentSession };

      const kept = externalUrls ? [] : agentSession.externalUrls;
      const given = externalUrls ?? addedExternalUrls ?? [];
      agentSession.externalUrls = [...new Map([...kept, ...given].map((link) => [link.url, link])).values()];
      agentSession.plan = plan ?? agentSession.plan;
      for (const link of given) events.emit('externalUrl', agentSession.id, link);
      return { success: true, lastSyncId: ++lastSyncId, agentSession };
    },
  };
}
