import { digest } from '../../platform/digest.js';
import { Refusal } from '../../platform/failures.js';
import { artifactName } from '../../subscriptions/subscription.js';
import { emptyContainer } from '../container.js';
import type { Fingerprint, ForgeReader, Target, Wanted } from '../reader.js';
import { emptySnapshot } from '../snapshot.js';
import type { AppUser } from './app-user.js';
import type { AskLinear } from './ask.js';
import { InvalidDocument } from './errors.js';
import { addressOf, commentsOf, fieldsOf, memberOf } from './normalise.js';
import { fingerprintQuery, issueQuery, projectIssuesQuery, projectQuery, withLaterPages } from './queries.js';

export function createLinearReader(ask: AskLinear, appUser: () => Promise<AppUser>): ForgeReader {
  return {
    locate: (wanted) => locate(ask, wanted),
    isOurs: async (_team, { id }) => id === (await appUser()).id,
    mayWrite: async () => true,

    async fingerprints(cursors, tally) {
      const { issues } = await ask(fingerprintQuery, { ids: cursors.map(({ artifactId }) => artifactId) }, tally);
      return new Map(
        cursors.flatMap(({ id, artifactId }): [string, Fingerprint][] => {
          const node = issues.nodes.find((issue) => issue.id === artifactId);
          if (!node) return [];
          return [
            [
              id,
              { digest: digest(node), isShownBy: ({ observation }) => observation.at >= Date.parse(node.updatedAt) },
            ],
          ];
        }),
      );
    },

    async readArtifact({ artifactId }, tally) {
      const page = async (after?: string) =>
        (await ask(issueQuery, { id: artifactId, comments: 100, after }, tally)).issue;
      const issue = await page();
      const all = await withLaterPages(issue.comments, async (after) => (await page(after)).comments);
      const comments = all.flatMap((comment) => commentsOf(comment, comment.url));
      return { observation: { at: issue.updatedAt, fields: fieldsOf(issue, issue), comments }, etags: {} };
    },

    async readContainer({ artifactId, snapshot }, tally) {
      const filter = {
        project: { id: { eq: artifactId } },
        updatedAt: { gte: new Date(snapshot.floor).toISOString() },
      };
      const page = async (after?: string) => (await ask(projectIssuesQuery, { filter, after }, tally)).issues;
      const issues = await withLaterPages(await page(), page);
      const highest = issues.reduce((latest, { updatedAt }) => Math.max(latest, updatedAt), 0);
      return { members: issues.map((issue) => memberOf(issue)), highest, etags: {} };
    },
  };
}

async function locate(ask: AskLinear, wanted: Wanted): Promise<Target> {
  const identity = { provider: 'linear', kind: 'issue', repoId: null, nodeId: null } as const;
  if (wanted.scope === 'container') {
    const { project } = await ask(projectQuery, { id: wanted.project }).catch(
      refuseAs(
        `project: Linear shows the app no project ${wanted.project}. Check its UUID, and the app's access to its team.`,
      ),
    );
    return {
      ...identity,
      scope: 'container',
      artifactId: project.id,
      repo: wanted.repo,
      number: null,
      snapshot: emptyContainer,
    };
  }
  const name = artifactName('linear', wanted);
  const { issue } = await ask(issueQuery, { id: name, comments: 1 }).catch(
    refuseAs(
      `number: Linear shows the app no issue ${name}. Check repo and number, and the app's access to that team.`,
    ),
  );
  const address = addressOf(issue);
  return {
    ...identity,
    scope: 'artifact',
    artifactId: issue.id,
    repo: address.repo,
    number: address.number,
    snapshot: emptySnapshot(address),
  };
}

function refuseAs(message: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal && !(error instanceof InvalidDocument) ? new Refusal('invalid', message) : error;
  };
}
