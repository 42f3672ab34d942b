import type { AccessAlert, Alert } from '../../platform/alert.js';
import { digest } from '../../platform/digest.js';

export const appRevoked: Alert = {
  id: 'linear-revoked',
  message: "A Linear admin revoked the app's access. No session, reply or notification gets through.",
  remedy: "Have a Linear admin authorise the app again in the workspace's settings, then run `doorsill reconcile`.",
};

export function teamAccessChanged(removedTeamIds: string[]): AccessAlert {
  const count = removedTeamIds.length;
  const lost = count === 0 ? 'None was removed.' : `It lost ${count === 1 ? '1 team' : `${count} teams`}.`;
  return {
    // The loss of one team must not replace the news of another's.
    id: removedTeamIds.length === 0 ? 'linear-teams' : `linear-teams-lost-${digest(removedTeamIds).slice(0, 8)}`,
    message: `A Linear admin changed which teams the app can reach. ${lost}`,
    lostTeamIds: removedTeamIds,
    remedy:
      "Agents cannot read, write or answer in a team that the app cannot reach. If that is a mistake, restore it in the app's team access in Linear. `doorsill doctor` lists the teams that it can reach.",
  };
}
