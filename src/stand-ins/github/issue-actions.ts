import { issueShape, labelShape } from './artifact-shapes.js';
import { artifactWebhooks } from './artifact-webhooks.js';
import { addIssue } from './artifacts.js';
import type { Artifact, Json } from './records.js';
import { known, knownArtifact, knownRepository, type ArtifactRef, type RepositoryRef } from './references.js';
import { repositoryShape } from './repository-shape.js';
import { artifactView, type ArtifactView } from './views.js';
import type { Webhook } from './webhook.js';
import type { Author, World } from './world.js';

export interface By {
  /** `alice` when absent, except that `bob` reviews. */
  by?: Author;
}

export interface NewIssue extends By {
  title?: string;
  body?: string;
  labels?: string[];
}

interface MayBeWrong extends By {
  /** The payload shows the artifact as it was before the action, under the new `updated_at`. */
  wrongPayload?: boolean;
}

/** What people do with issues. All but the first and the last two work on pull requests too. */
export interface IssueActions {
  openIssue: (repo: RepositoryRef, fields?: NewIssue) => { issue: ArtifactView; webhooks: Webhook[] };
  /** `webEditor` saves the body's line ends as CRLF, even if no new body is given. */
  edit: (artifact: ArtifactRef, changes: { title?: string; body?: string; webEditor?: boolean } & By) => Webhook[];
  label: (artifact: ArtifactRef, name: string, options?: By) => Webhook[];
  unlabel: (artifact: ArtifactRef, name: string, options?: MayBeWrong) => Webhook[];
  closeArtifact: (artifact: ArtifactRef, options?: MayBeWrong) => Webhook[];
  reopen: (artifact: ArtifactRef, options?: By) => Webhook[];
  deleteIssue: (issue: ArtifactRef, options?: By) => Webhook[];
  /** It gets a new number and new IDs. `transferred` comes from the old repository, `opened` from the new. */
  transferIssue: (issue: ArtifactRef, to: RepositoryRef, options?: By) => { issue: ArtifactView; webhooks: Webhook[] };
}

export function issueActions(world: World): IssueActions {
  function change(artifact: Artifact, fields: Partial<Artifact>, details: Json, options: MayBeWrong = {}): Webhook[] {
    artifact.updatedAt = world.clock.tick();
    const before = { ...artifact };
    Object.assign(artifact, fields);
    if (details.action === 'closed') artifact.closedAt = artifact.updatedAt;
    return artifactWebhooks(world, options.wrongPayload ? before : artifact, world.author(options.by), details);
  }

  function knownIssue(ref: ArtifactRef): Artifact {
    const artifact = knownArtifact(world, ref);
    return known(artifact.pull ? undefined : artifact, `issue ${ref.repo}#${ref.number}`);
  }

  return {
    openIssue(repo, { title = 'An issue', body = '', labels = [], by } = {}) {
      const issue = addIssue(world, knownRepository(world, repo), { title, body, labels, user: world.author(by) });
      return {
        issue: artifactView(world, issue),
        webhooks: artifactWebhooks(world, issue, issue.user, { action: 'opened' }),
      };
    },

    edit(ref, options) {
      const artifact = knownArtifact(world, ref);
      const { title = artifact.title, body: typed = artifact.body } = options;
      const body = options.webEditor ? typed.replace(/\r?\n/g, '\r\n') : typed;
      const changes = {
        ...(title !== artifact.title && { title: { from: artifact.title } }),
        ...(body !== artifact.body && { body: { from: artifact.body } }),
      };
      return change(artifact, { title, body }, { action: 'edited', changes }, options);
    },

    label(ref, name, options) {
      const artifact = knownArtifact(world, ref);
      const label = labelShape(world, artifact.repository, name);
      return change(
        artifact,
        { labels: [...new Set([...artifact.labels, name])] },
        { action: 'labeled', label },
        options,
      );
    },

    unlabel(ref, name, options) {
      const artifact = knownArtifact(world, ref);
      const label = labelShape(world, artifact.repository, name);
      const labels = artifact.labels.filter((other) => other !== name);
      return change(artifact, { labels }, { action: 'unlabeled', label }, options);
    },

    closeArtifact: (ref, options) => change(knownArtifact(world, ref), {}, { action: 'closed' }, options),

    reopen(ref, options) {
      const artifact = knownArtifact(world, ref);
      if (artifact.pull?.merge) throw new Error('A merged pull request cannot be reopened.');
      return change(artifact, { closedAt: null }, { action: 'reopened' }, options);
    },

    deleteIssue: (ref, options) => change(knownIssue(ref), { deleted: true }, { action: 'deleted' }, options),

    transferIssue(ref, to, { by } = {}) {
      const old = knownIssue(ref);
      const { title, body, labels, user, createdAt, closedAt } = old;
      const issue = addIssue(world, knownRepository(world, to), { title, body, labels, user });
      const comments = old.comments.map((comment) => ({ ...comment, ...world.identify('IC') }));
      old.transferredTo = Object.assign(issue, { createdAt, closedAt, comments });
      const tell = (action: string, told: Artifact, side: 'old' | 'new', other: Artifact): Webhook[] => {
        const changes = {
          [`${side}_issue`]: issueShape(world, other, 'webhook'),
          [`${side}_repository`]: repositoryShape(world, other.repository),
        };
        return artifactWebhooks(world, told, world.author(by), { action, changes });
      };
      const webhooks = [...tell('transferred', old, 'new', issue), ...tell('opened', issue, 'old', old)];
      return { issue: artifactView(world, issue), webhooks };
    },
  };
}
