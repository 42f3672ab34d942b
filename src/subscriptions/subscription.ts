import type { ArtifactKind } from '../providers/artifact.js';
import { type Provider, providers } from '../providers/provider.js';
import type { Target } from '../providers/reader.js';
import type { Current } from './current.js';

export interface Subscription {
  id: string;
  provider: Provider;
  scope: Target['scope'];
  kind: ArtifactKind;
  repo: string;
  number?: number;
  project?: string;
  topicId: string;
  revision: string;
  deliveredRevision: string | null;
  current: Current;
}

export function artifactName(provider: Provider, { repo, number }: { repo: string; number: number }): string {
  return `${repo}${providers[provider].numberSeparator}${number}`;
}

/** Names topics and workflows. It goes into prompts unquoted, so a project is named by its ID and not its text. */
export function targetName(target: Pick<Target, 'provider' | 'kind' | 'artifactId' | 'repo' | 'number'>): string {
  const { provider, kind, artifactId, repo, number } = target;
  if (number !== null) return artifactName(provider, { repo, number });
  if (providers[provider].container === 'project') return `${repo} project ${artifactId.slice(0, 8)}`;
  return `${repo} ${kind === 'issue' ? 'issues' : 'pull requests'}`;
}
