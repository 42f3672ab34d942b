import { ifRefused, Refusal } from '../../platform/failures.js';
import { emptyContainer } from '../container.js';
import type { ArtifactTarget, Target, Wanted } from '../reader.js';
import { emptySnapshot } from '../snapshot.js';
import type { Place } from '../writer.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { artifactId } from './normalise.js';
import * as shapes from './shapes.js';

/** From names to stable IDs. A refusal names the field to change. */
export async function locate(github: GitHub, wanted: Wanted): Promise<Target> {
  const home = await locateRepository(github, wanted.repo);
  const identity = { provider: 'github', repoId: home.id, repo: home.full_name } as const;
  if (wanted.scope === 'container') {
    return {
      ...identity,
      scope: 'container',
      kind: wanted.kind,
      artifactId: home.id,
      nodeId: null,
      number: null,
      snapshot: emptyContainer,
    };
  }

  const { kind, number } = wanted;
  const name = `${home.full_name}#${number}`;
  const reads = new ConditionalReads(github, home.full_name, {});
  const path = `/${kind === 'pull_request' ? 'pulls' : 'issues'}/${number}`;
  const found = await reads
    .get(path, shapes.issue)
    .catch(
      asFaultOf(
        'number',
        `${home.full_name} has no ${kind ?? 'issue or pull_request'} ${number}. Check the number and the kind.`,
      ),
    );
  if (!kind) return locate(github, { ...wanted, kind: found.pull_request ? 'pull_request' : 'issue' });
  if (kind === 'issue' && found.pull_request) {
    throw new Refusal('invalid', `kind: ${name} is a pull request. Set kind to "pull_request".`);
  }
  if (found.number !== number || found.repository_url?.endsWith(`/${home.full_name}`) === false) {
    throw new Refusal(
      'invalid',
      `number: ${name} has been transferred to ${found.html_url}. Use that repo and number.`,
    );
  }
  const snapshot = emptySnapshot({ repo: home.full_name, number, url: found.html_url });
  return {
    ...identity,
    scope: 'artifact',
    kind,
    artifactId: artifactId(home.id, number),
    nodeId: found.node_id ?? null,
    number,
    snapshot,
  };
}

/** A rename or a transfer changes its URL, and a name that has passed to another repository leads to another node. */
export async function isWhereItWas(github: GitHub, target: ArtifactTarget): Promise<boolean> {
  const { repo, kind, number, nodeId, snapshot } = target;
  const found = await new ConditionalReads(github, repo, {})
    .get(`/${kind === 'pull_request' ? 'pulls' : 'issues'}/${number}`, shapes.issue)
    .catch(ifRefused(undefined));
  return found?.node_id === nodeId && found.html_url === snapshot.fields.address.url;
}

export async function locatePlace(github: GitHub, repo: string): Promise<Place> {
  const home = await locateRepository(github, repo);
  return {
    provider: 'github',
    id: home.id,
    repo: home.full_name,
    defaultBranch: home.default_branch,
    isPublic: shapes.isPublic(home),
  };
}

async function locateRepository(github: GitHub, repo: string): Promise<shapes.Repository> {
  // Any token can read a public repository, but only an installation brings its webhooks.
  await github.confirmAccess(repo).catch(asFaultOf('repo'));
  return new ConditionalReads(github, repo, {}).get('', shapes.repository).catch(asFaultOf('repo'));
}

function asFaultOf(field: string, advice?: string): (error: unknown) => never {
  return (error) => {
    const isMissing = error instanceof Refusal && error.kind === 'not-found';
    throw isMissing ? new Refusal('invalid', `${field}: ${advice ?? error.message}`) : error;
  };
}
