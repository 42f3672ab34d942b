import type { Config } from '../../platform/settings/config.js';
import { openSecret } from '../../platform/settings/secrets.js';
import type { OriginAdapter } from '../../status/origin-adapter.js';
import type { Forge } from '../forges.js';
import type { IdentityProvider } from '../identity-provider.js';
import type { IssueGraphs } from '../issue-graph.js';
import type { Tracker } from '../tracker.js';
import { type AppUser, appUserLookup } from './app-user.js';
import { createAsker, linearTimeoutMs, read } from './ask.js';
import { type CallLinear, createLinearCaller } from './client.js';
import { linearFiles } from './files.js';
import { readGraphChildren, readGraphIssues } from './graphs.js';
import { readLinks } from './links.js';
import { findOrOpenSession, openSessionFor } from './open-session.js';
import { viewerQuery } from './queries.js';
import { createLinearReader } from './reader.js';
import { readRecentWork } from './recent.js';
import { findRuleSubject, readRoutingFacts, suggestRepositories } from './routing-reads.js';
import { sessionOrigin } from './session-origin.js';
import { authorizeUrl, findMember } from './sign-in.js';
import { threadOrigin } from './thread-origin.js';
import { createLinearWriter } from './writer.js';

export interface LinearAdapter extends Forge {
  tracker: Tracker;
  origins: OriginAdapter[];
  identity: IdentityProvider | undefined;
  call: CallLinear;
}

/** All that the core uses of Linear. It makes no request until one of them is called. */
export function openLinear(
  config: Config['linear'],
  warn: (message: string) => void,
  epicLabel?: string,
): LinearAdapter {
  const call = createLinearCaller({ ...config, clientSecret: openSecret(config.clientSecret, warn) });
  const ask = createAsker(call);
  const appUser = appUserLookup(call);
  const { apiUrl, webUrl, signIn } = config;
  const signInApp = signIn && { ...signIn, apiUrl, webUrl, clientSecret: openSecret(signIn.clientSecret, warn) };
  return {
    call,
    reader: createLinearReader(ask, appUser),
    writer: createLinearWriter(call, ask),
    files: linearFiles(call, config.uploadsUrl),
    ping: () => call(linearTimeoutMs, (api) => read(api, viewerQuery, {})),
    origins: [sessionOrigin(call, config), threadOrigin(call, config, appUser)],
    tracker: {
      graphs: linearGraphs(call, appUser, epicLabel),
      isApp: async (userId) => userId === (await appUser()).id,
      readRoutingFacts: (issue, timeoutMs = linearTimeoutMs) => call(timeoutMs, (api) => readRoutingFacts(api, issue)),
      findRuleSubject: (kind, given) => findRuleSubject(ask, kind, given),
      suggestRepositories: (issueId, hostname, repos, timeoutMs) =>
        call(timeoutMs, (api) => suggestRepositories(api, issueId, hostname, repos)),
      openSession: (delegation, since, timeoutMs) => call(timeoutMs, (api) => openSessionFor(api, delegation, since)),
      readRecentWork: async (since, issuesInPlay, tally) =>
        readRecentWork({ ask, app: await appUser(), since, tally }, config, issuesInPlay),
    },
    identity: signInApp && {
      provider: 'linear',
      authorizeUrl: ({ redirectUri, verifier }, state) => authorizeUrl({ ...signInApp, redirectUri }, state, verifier),
      findMember: ({ redirectUri, verifier }, code) =>
        findMember({ ...signInApp, redirectUri }, call, { code, verifier }),
    },
  };
}

/** Less than an epic waits before it tries again. */
const openingMs = 12_000;

function linearGraphs(call: CallLinear, appUser: () => Promise<AppUser>, epicLabel: string | undefined): IssueGraphs {
  const ask = createAsker(call);
  return {
    readIssues: (ids, timeoutMs) =>
      timeoutMs === undefined
        ? readGraphIssues(ask, ids, epicLabel)
        : call(timeoutMs, (api) => readGraphIssues((query, variables) => read(api, query, variables), ids, epicLabel)),
    readChildren: (ids, most) => readGraphChildren(ask, ids, most),
    readLinks: (id) => readLinks(ask, id),
    async openSession(issueId, since, by) {
      call.spare();
      const appUserId = (await appUser()).id;
      return call(openingMs, (api) => findOrOpenSession(api, { issueId, appUserId, by }, since));
    },
  };
}
