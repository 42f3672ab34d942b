import { Refusal } from '../platform/failures.js';
import { codeProvider, type Provider, trackerProvider } from '../providers/provider.js';

/** Where an admin lets an agent read, write and subscribe. Null is everywhere. */
export type Limits = string[] | null;

export function limitsOf({ repos, teams }: { repos: string[]; teams: string[] }): string[] {
  return [...repos.map((repo) => `${codeProvider}:${repo}`), ...teams.map((team) => `${trackerProvider}:${team}`)].map(
    (limit) => limit.toLowerCase(),
  );
}

export function isAllowed(limits: Limits, provider: Provider, repo: string): boolean {
  const name = `${provider}:${repo.toLowerCase()}`;
  return limits === null || limits.includes(name) || limits.includes(name.replace(/\/.*/, '/*'));
}

export function refuseUnlessAllowed(limits: Limits, { provider, repo }: { provider: Provider; repo: string }): void {
  if (isAllowed(limits, provider, repo)) return;
  throw new Refusal(
    'forbidden',
    `repo: An admin has limited you to ${limits?.join(', ') || 'nothing'}, which leaves out ${repo}.`,
  );
}
