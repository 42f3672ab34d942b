import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import express from 'express';
import { listenOnLoopback } from '../listen-on-loopback.js';
import { Access } from './access.js';
import { accountRoutes } from './account-routes.js';
import { ArtifactFinder, type Lag } from './artifact-finder.js';
import { artifactRoutes } from './artifact-routes.js';
import { branchRoutes } from './branch-routes.js';
import { checkActions, type CheckActions } from './check-actions.js';
import { checkRoutes, logRoutes } from './check-routes.js';
import type { Clock } from './clock.js';
import { commentActions, type CommentActions } from './comment-actions.js';
import { contentRoutes } from './content-routes.js';
import { DeliveryLog } from './deliveries.js';
import type { GitHubFault } from './faults.js';
import { gitRoute } from './git-access.js';
import { gitRoutes } from './git-routes.js';
import { graphqlRoutes } from './graphql-routes.js';
import { issueActions, type IssueActions } from './issue-actions.js';
import { lfsRoutes } from './lfs-routes.js';
import { manifestFlow } from './manifest-flow.js';
import { pullActions, type PullActions } from './pull-actions.js';
import type { AppPermissions, Json } from './records.js';
import { isPresent, knownArtifact, knownRepository, type ArtifactRef, type RepositoryRef } from './references.js';
import { Refusal } from './refusal.js';
import { withRenderedBodies } from './rendered.js';
import { fullName } from './repositories.js';
import { repositoryActions, type RepositoryActions } from './repository-actions.js';
import { repositoryRoutes } from './repository-routes.js';
import { Responder, type LoggedRequest } from './responder.js';
import { Uploads } from './uploads.js';
import { artifactView, type ArtifactView } from './views.js';
import { postWebhook, signWebhook, type SignedWebhook, type Webhook } from './webhook.js';
import { PEOPLE, World } from './world.js';
import { writeRoutes } from './write-routes.js';

export type { GitHubFault } from './faults.js';
export type { ArtifactRef, CommitRef, RepositoryRef } from './references.js';
export type { ArtifactView, RepositoryView } from './views.js';
export type { Webhook } from './webhook.js';
export type { Author } from './world.js';

export interface GitHubStandIn extends RepositoryActions, IssueActions, PullActions, CommentActions, CheckActions {
  /** The base of REST. */
  url: string;
  /** The base of every `html_url`, which has no page behind it, of the App manifest form, and of git. */
  webUrl: string;
  credentials: {
    appId: string;
    privateKey: string;
    webhookSecret: string;
    reviewer: { appId: string; privateKey: string };
    pat: string;
  };
  /** Who writes under each of the credentials. */
  logins: { app: string; reviewer: string; pat: string };
  /** Where `deliver` posts. */
  webhookUrl: string | undefined;

  sign: (webhook: Webhook, options?: { form?: boolean }) => SignedWebhook;
  /** One attempt, within GitHub's ten seconds. Status 0 on a timeout or no connection. */
  deliver: (webhook: Webhook, options?: { form?: boolean }) => Promise<{ status: number; text: string }>;
  /** Logs a failed attempt at each, as when nothing listens. A webhook that is merely kept is in no log. */
  lose: (webhooks: Webhook[]) => void;
  /** The webhooks of writes made through the API, unsent. `events` tells of them before the write is answered. */
  outbox: Webhook[];
  events: EventEmitter<{ webhooks: [Webhook[]] }>;

  /** What is stored now, whatever REST lags. */
  artifact: (artifact: ArtifactRef) => ArtifactView;
  artifacts: (repo: RepositoryRef) => ArtifactView[];
  /** What a person's drop of a file does. Returns the URL that their Markdown then holds. */
  uploadFile: (repo: RepositoryRef, bytes: Buffer, contentType: string, name?: string) => string;
  /** Logged on arrival, so a hung request shows. */
  requests: LoggedRequest[];
  issuedTokens: string[];
  /** What an installation token opens now. With no repositories, it has all of its installation's. */
  scopeOf: (token: string) => { permissions?: AppPermissions; repositories?: string[] };
  /** As posted to the App manifest form. */
  manifests: Json[];

  clock: Pick<Clock, 'now' | 'hold' | 'release' | 'advance'>;
  /** From now on IDs pass 2^53, where neighbours round to one number. Those of Apps and installations stay small. */
  useHugeIds: () => void;
  /** Lists of artifacts, checks and GraphQL never lag. */
  lag: (artifact: ArtifactRef, lag: Lag) => void;
  /** Installation tokens only: the PAT stays good. */
  revokeTokens: () => void;
  fail: (fault: GitHubFault) => void;
  /** Lifts every fault and lag, and ends hung requests without applying them. */
  heal: () => void;
  /** Stops the server. An issue or a pull request is closed by `closeArtifact`. */
  close: () => Promise<void>;
}

/** Starts a stand-in for GitHub on loopback. It shares no code with the rest of Doorsill, so it can judge it. */
export async function startGitHubStandIn({
  enterprise = false,
}: { enterprise?: boolean } = {}): Promise<GitHubStandIn> {
  const app = express();
  const { url: webUrl, close } = await listenOnLoopback(app);
  const restPath = enterprise ? '/api/v3' : '';
  const world = new World({ webUrl, apiUrl: webUrl + restPath });
  const access = new Access(world);
  const [main, reviewer] = await Promise.all([access.createKey(world.mainApp), access.createKey(world.reviewerApp)]);
  const credentials = { ...main, reviewer, webhookSecret: randomBytes(20).toString('hex'), pat: access.pat };
  const finder = new ArtifactFinder(world);
  const manifest = manifestFlow(world, credentials);
  const responder = new Responder();
  const uploads = new Uploads(webUrl);
  const deliveries = new DeliveryLog();

  function emit(webhooks: Webhook[]): void {
    standIn.outbox.push(...webhooks);
    if (webhooks.length > 0) standIn.events.emit('webhooks', webhooks);
  }

  const inRepository = {
    ...withRenderedBodies(uploads, artifactRoutes(world, finder)),
    ...checkRoutes(world),
    ...writeRoutes(world, finder, emit),
    ...branchRoutes(world, ({ repository }, branch, sha) =>
      emit(standIn.pushBranch(fullName(repository), branch, sha)),
    ),
  };
  const rest = {
    ...accountRoutes(world, access),
    ...repositoryRoutes(world, access, inRepository),
    ...contentRoutes(world, access),
    ...deliveries.routes(world, access),
    ...manifest.apiRoutes,
  };
  const notFound = (): Refusal => new Refusal(404, 'Not Found');
  const underGit = gitRoute(world, access, responder);
  app.use(uploads.routes, gitRoutes(underGit), lfsRoutes(webUrl, underGit));
  app.use(express.text({ type: () => true, limit: '10mb' }));
  app.use(restPath || '/', responder.router(rest));
  app.use(enterprise ? '/api' : '/', responder.router(graphqlRoutes(world, access)));
  app.use(
    responder.router({ ...logRoutes(world), ...manifest.webRoutes, 'GET /{*any}': notFound, 'POST /{*any}': notFound }),
  );

  const standIn: GitHubStandIn = {
    url: world.apiUrl,
    webUrl,
    credentials,
    logins: { app: world.bot(world.mainApp).login, reviewer: world.bot(world.reviewerApp).login, pat: PEOPLE.patOwner },
    get webhookUrl() {
      return world.mainApp.webhookUrl;
    },
    set webhookUrl(url) {
      world.mainApp.webhookUrl = url;
    },
    ...repositoryActions(world),
    ...issueActions(world),
    ...pullActions(world),
    ...commentActions(world),
    ...checkActions(world),
    sign: (webhook, options) => signWebhook(webhook, credentials.webhookSecret, options?.form),
    async deliver(webhook, options) {
      if (!standIn.webhookUrl) throw new Error("Set the GitHub stand-in's webhookUrl before delivering.");
      const answer = await postWebhook(standIn.webhookUrl, standIn.sign(webhook, options));
      deliveries.record(webhook, answer.status);
      return answer;
    },
    lose: (webhooks) => webhooks.forEach((webhook) => deliveries.record(webhook, 0)),
    outbox: [],
    events: new EventEmitter(),
    artifact: (ref) => artifactView(world, knownArtifact(world, ref)),
    artifacts: (repo) =>
      [...knownRepository(world, repo).artifacts.values()]
        .filter(isPresent)
        .map((artifact) => artifactView(world, artifact)),
    uploadFile: (repo, bytes, contentType, name = 'file') =>
      uploads.add({ bytes, contentType, isPrivate: knownRepository(world, repo).private }, name),
    requests: responder.requests,
    issuedTokens: access.issuedTokens,
    scopeOf(token) {
      const { permissions, repositories } = access.caller(token);
      return { permissions, repositories: repositories?.map(fullName) };
    },
    manifests: manifest.manifests,
    clock: world.clock,
    useHugeIds: () => world.useHugeIds(),
    lag: (ref, lag) => finder.lag(knownArtifact(world, ref), lag),
    revokeTokens: () => access.revokeTokens(),
    fail: (fault) => responder.fail(fault),
    heal() {
      responder.heal();
      finder.heal();
    },
    close,
  };
  return standIn;
}
