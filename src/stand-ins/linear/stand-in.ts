import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import express from 'express';
import { listenOnLoopback } from '../listen-on-loopback.js';
import { accessActions, type AccessActions } from './access-actions.js';
import { Budget, type BudgetLeft } from './budget.js';
import { GraphqlEndpoint } from './graphql-endpoint.js';
import { issueActions, type IssueActions } from './issue-actions.js';
import { issueMutations } from './issue-mutations.js';
import { Outbox, type LinearEvents } from './outbox.js';
import { Prompts } from './prompts.js';
import { queries } from './queries.js';
import { reactionMutations } from './reaction-mutations.js';
import { readers, type Readers } from './readers.js';
import { Responder, type LinearFault, type LoggedRequest } from './responder.js';
import { sessionActions, type SessionActions } from './session-actions.js';
import { sessionMutations } from './session-mutations.js';
import { signInApp } from './sign-in.js';
import { TokenEndpoint } from './token-endpoint.js';
import { type UploadActions, uploads } from './uploads.js';
import { postWebhook, signWebhook, type SignedWebhook, type Webhook } from './webhook.js';
import { Workspace } from './workspace.js';

export type { CommentWebhook } from './issue-webhooks.js';
export type { SeenComment, SeenEntry } from './readers.js';
export type { Activity, ExternalUrl, Issue } from './records.js';
export type { LinearFault } from './responder.js';
export type { MentionWebhook } from './session-actions.js';
export type { SessionWebhook } from './session-webhooks.js';
export type { Webhook } from './webhook.js';

export interface LinearStandIn extends SessionActions, IssueActions, AccessActions, UploadActions, Readers {
  /** The base of `POST /oauth/token`, `POST /graphql` and uploaded files. */
  url: string;
  credentials: { clientId: string; clientSecret: string; webhookSecret: string };
  /** Of the second OAuth app, whose consent page is at `/oauth/authorize`. */
  signInCredentials: { clientId: string; clientSecret: string };
  appUserId: string;
  /** Where `deliver` posts. */
  webhookUrl: string | undefined;

  sign: (webhook: Webhook, options?: { timestamp?: number }) => SignedWebhook;
  /** One attempt, within Linear's five seconds. Status 0 on a timeout or no connection. */
  deliver: (webhook: Webhook, options?: { timestamp?: number }) => Promise<{ status: number; text: string }>;

  /** Unsent webhooks that no action returned: the app's own writes, and follow-ups. */
  outbox: Webhook[];
  /** Logged on arrival, so a hung request shows. */
  requests: LoggedRequest[];
  issuedTokens: string[];
  events: EventEmitter<LinearEvents>;

  /** Brings back fields that Linear has removed, for a client that was written before that. */
  extendSchema: (definitions: string) => void;
  revokeTokens: () => void;
  /** What is left until the reset. A budget that is not named is too large to meet. */
  setBudget: (left: BudgetLeft) => void;
  fail: (fault: LinearFault) => void;
  /** Lifts every fault, and ends hung requests without applying them. */
  heal: () => void;
  close: () => Promise<void>;
}

/** Starts a stand-in for Linear on loopback. It shares no code with the rest of Doorsill, so it can judge it. */
export async function startLinearStandIn(): Promise<LinearStandIn> {
  const workspace = new Workspace();
  // A workspace always has a team, even before its first issue.
  workspace.team();
  const credentials = {
    clientId: workspace.oauthClientId,
    clientSecret: randomBytes(16).toString('hex'),
    webhookSecret: `lin_wh_${randomBytes(22).toString('hex')}`,
  };
  const events = new EventEmitter<LinearEvents>();
  const tokens = new TokenEndpoint(credentials);
  const outbox = new Outbox(events);
  const prompts = new Prompts(workspace, outbox);
  const budget = new Budget();
  const responder = new Responder();
  const storage = uploads(workspace, tokens, responder, () => standIn.url);
  const resolvers = {
    ...storage.resolvers,
    ...queries(workspace),
    ...sessionMutations(workspace, { events, outbox, prompts }),
    ...issueMutations(workspace, outbox),
    ...reactionMutations(workspace, outbox),
  };
  const graphql = new GraphqlEndpoint(resolvers, budget);

  const signIn = signInApp(workspace);
  const app = express().use(signIn.routes, storage.routes);
  app.post('/oauth/token', express.urlencoded(), (request, response) => {
    responder.respond(tokens.read(request.body), response);
  });
  app.post('/graphql', express.json({ limit: '10mb' }), (request, response) => {
    // No timer marks a session stale, so what it held is released when somebody next calls.
    prompts.releaseDue();
    responder.respond(graphql.read(request.body, tokens.accepts(request.headers.authorization)), response);
  });

  const standIn: LinearStandIn = {
    ...(await listenOnLoopback(app)),
    credentials,
    signInCredentials: signIn.credentials,
    appUserId: workspace.appUser.id,
    webhookUrl: undefined,
    ...sessionActions(workspace, prompts),
    ...issueActions(workspace),
    ...accessActions(workspace, tokens),
    ...storage.actions,
    ...readers(workspace),
    sign: (webhook, options) => signWebhook(webhook, credentials.webhookSecret, options?.timestamp),
    async deliver(webhook, options) {
      if (!standIn.webhookUrl) throw new Error("Set the Linear stand-in's webhookUrl before delivering.");
      return postWebhook(standIn.webhookUrl, standIn.sign(webhook, options));
    },
    outbox: outbox.webhooks,
    requests: responder.requests,
    issuedTokens: tokens.issued,
    events,
    extendSchema: (definitions) => graphql.extendSchema(definitions),
    revokeTokens: () => tokens.revokeAll(),
    setBudget: (left) => budget.set(left),
    fail: (fault) => responder.fail(fault),
    heal: () => responder.heal(),
  };
  return standIn;
}
