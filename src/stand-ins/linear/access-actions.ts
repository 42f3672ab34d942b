import { randomUUID } from 'node:crypto';
import { changeIssue } from './issue-webhooks.js';
import type { Issue } from './records.js';
import type { TokenEndpoint } from './token-endpoint.js';
import { issueReference, newWebhook, type Webhook } from './webhook.js';
import { known, type Workspace } from './workspace.js';

/** How people take work or access away from the app. Webhooks are returned unsent. */
export interface AccessActions {
  /** The webhook names no session, and the issue's sessions stay as they are. An issue update comes with it. */
  undelegate: (issue: Issue, options?: { by?: string }) => Webhook & { issueWebhook: Webhook };
  /** The same with no notification, so that only the issue update tells of it. */
  undelegateQuietly: (issue: Issue) => Webhook;
  /** Makes a person a guest of the workspace. */
  makeGuest: (name: string) => void;
  /** Revokes every token too. New ones can be minted, as if the app had been installed again. */
  revokeApp: () => Webhook;
  /** Takes team keys. It only tells of the change: the API goes on serving every team. */
  changePermissions: (changes: { removedTeams?: string[]; addedTeams?: string[] }) => Webhook;
}

export function accessActions(workspace: Workspace, tokens: TokenEndpoint): AccessActions {
  const appUserId = workspace.appUser.id;
  const teamIds = (keys: string[]): string[] => keys.map((key) => workspace.team(key).id);

  function appEvent(type: string, action: string, fields: object = {}): Webhook {
    const { oauthClientId } = workspace;
    return newWebhook(workspace, { type, action, createdAt: workspace.tick(), oauthClientId, ...fields });
  }

  return {
    undelegate({ id }, { by } = {}) {
      const issue = known(workspace.issues, id);
      const actor = workspace.person(by);
      const issueWebhook = changeIssue(workspace, issue, { delegate: null }, actor);
      const notification = {
        id: randomUUID(),
        ...workspace.stamps(),
        archivedAt: null,
        type: 'issueUnassignedFromYou',
        actorId: actor.id,
        externalUserActorId: null,
        userId: appUserId,
        issueId: id,
        issue: { ...issueReference(issue), description: issue.description },
        actor,
      };
      workspace.notifications.set(notification.id, notification);
      return { ...appEvent('AppUserNotification', notification.type, { appUserId, notification }), issueWebhook };
    },

    undelegateQuietly: ({ id }) =>
      changeIssue(workspace, known(workspace.issues, id), { delegate: null }, workspace.person()),

    makeGuest: (name) => void workspace.guests.add(workspace.person(name)),

    revokeApp() {
      tokens.revokeAll();
      return appEvent('OAuthApp', 'revoked');
    },

    changePermissions: ({ removedTeams = [], addedTeams = [] }) =>
      appEvent('PermissionChange', 'teamAccessChanged', {
        appUserId,
        canAccessAllPublicTeams: false,
        addedTeamIds: teamIds(addedTeams),
        removedTeamIds: teamIds(removedTeams),
      }),
  };
}
