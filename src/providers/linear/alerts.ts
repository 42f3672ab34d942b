import { digest } from '../snapshot.js';
import type { Provider } from '../webhook.js';

/** Something that an operator has to look at. Raising it again replaces the one with its ID. */
export interface Alert {
  id: string;
  message: string;
  remedy: string;
}

export const appRevoked: Alert = {
  id: 'linear-revoked',
  message: "A Linear admin revoked the app's access. No session, reply or notification gets through.",
  remedy: "Have a Linear admin authorise the app again in the workspace's settings, then run `doorsill reconcile`.",
};

export function teamAccessChanged(removedTeamIds: string[]): Alert {
  const lost = removedTeamIds.length === 0 ? 'None was removed.' : `It lost these teams: ${removedTeamIds.join(', ')}.`;
  return {
    // The loss of one team must not replace the news of another's.
    id: removedTeamIds.length === 0 ? 'linear-teams' : `linear-teams-lost-${digest(removedTeamIds).slice(0, 8)}`,
    message: `A Linear admin changed which teams the app can reach. ${lost}`,
    remedy:
      "Agents cannot read, write or answer in a team that the app cannot reach. If that is a mistake, restore it in the app's team access in Linear.",
  };
}

export function webhooksMissed(count: number): Alert {
  return {
    id: 'linear-webhooks-missed',
    message: `A sweep recovered sessions, prompts or stops whose webhooks never came: ${count} in all.`,
    remedy:
      "Linear disables a webhook after a run of failures. Check in the app's settings that it is enabled, and that its URL is right.",
  };
}

/** One for each provider, since losing a repository loses all that is in it. */
export function targetUnreadable(provider: Provider, name: string, reason: string): Alert {
  return {
    id: `${provider}-unreadable`,
    message: `Every read of ${name} has been refused for a day. ${reason}`,
    remedy:
      "Give the app its access back, or have the agents unsubscribe. The worker's log names each such target at every sweep.",
  };
}
