import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import express from 'express';
import { listenOnLoopback } from '../listen-on-loopback.js';
import { GraphqlEndpoint } from './graphql-endpoint.js';
import { issueActions, type IssueActions } from './issue-actions.js';
import { mutations, type LinearEvents } from './mutations.js';
import { queries } from './queries.js';
import type { Session } from './records.js';
import { Responder, type LinearFault, type LoggedRequest } from './responder.js';
import { sessionActions, type SessionActions } from './session-actions.js';
import { currentStatus } from './sessions.js';
import { TokenEndpoint } from './token-endpoint.js';
import { postWebhook, signWebhook, type SignedWebhook, type Webhook } from './webhook.js';
import { known, Workspace } from './workspace.js';

export type { Activity, ExternalUrl, Issue } from './records.js';
export type { LinearFault } from './responder.js';
export type { SessionWebhook } from './session-webhooks.js';
export type { Webhook } from './webhook.js';

export interface LinearStandIn extends SessionActions, IssueActions {
  /** The base of `POST /oauth/token` and `POST /graphql`. */
  url: string;
  credentials: { clientId: string; clientSecret: string; webhookSecret: string };
  appUserId: string;
  /** Where `deliver` posts. */
  webhookUrl: string | undefined;

  sign: (webhook: Webhook, options?: { timestamp?: number }) => SignedWebhook;
  /** One attempt, within Linear's five seconds. Status 0 on a timeout or no connection. */
  deliver: (webhook: Webhook, options?: { timestamp?: number }) => Promise<{ status: number; text: string }>;

  /** What a person would see now. The activities are the agent's own, in stored order. */
  session: (id: string) => Pick<Session, 'status' | 'activities' | 'externalUrls' | 'plan'>;
  /** Logged on arrival, so a hung request shows. */
  requests: LoggedRequest[];
  issuedTokens: string[];
  events: EventEmitter<LinearEvents>;

  revokeTokens: () => void;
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
  const graphql = new GraphqlEndpoint({ ...queries(workspace), ...mutations(workspace, events) });
  const responder = new Responder();

  const app = express();
  app.post('/oauth/token', express.urlencoded(), (request, response) => {
    responder.respond(tokens.read(request.body), response);
  });
  app.post('/graphql', express.json({ limit: '10mb' }), (request, response) => {
    responder.respond(graphql.read(request.body, tokens.accepts(request.headers.authorization)), response);
  });

  const standIn: LinearStandIn = {
    ...(await listenOnLoopback(app)),
    credentials,
    appUserId: workspace.appUser.id,
    webhookUrl: undefined,
    ...sessionActions(workspace),
    ...issueActions(workspace),
    sign: (webhook, options) => signWebhook(webhook, credentials.webhookSecret, options?.timestamp),
    async deliver(webhook, options) {
      if (!standIn.webhookUrl) throw new Error("Set the Linear stand-in's webhookUrl before delivering.");
      return postWebhook(standIn.webhookUrl, standIn.sign(webhook, options));
    },
    session(id) {
      const session = known(workspace.sessions, id);
      const { activities, externalUrls, plan } = session;
      return structuredClone({ status: currentStatus(session), activities, externalUrls, plan });
    },
    requests: responder.requests,
    issuedTokens: tokens.issued,
    events,
    revokeTokens: () => tokens.revokeAll(),
    fail: (fault) => responder.fail(fault),
    heal: () => responder.heal(),
  };
  return standIn;
}
