import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/rest';
import { onTestFinished } from 'vitest';
import { startGitHubStandIn, type GitHubStandIn, type Webhook } from '../../src/stand-ins/github/stand-in.js';

export const widgets = { owner: 'acme', repo: 'widgets' };
export const first = { ...widgets, issue_number: 1, pull_number: 1 };
export const inline = { path: 'src/a.ts', line: 7, body: 'Why?' };

const ignore = () => {};
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export function asApp(github: GitHubStandIn, auth: { appId: string; privateKey: string; installationId?: number }) {
  return new Octokit({ baseUrl: github.url, authStrategy: createAppAuth, auth, log });
}

export function withToken(github: GitHubStandIn, token: string) {
  return new Octokit({ baseUrl: github.url, auth: token, log });
}

export async function asInstallation(github: GitHubStandIn, app: { appId: string; privateKey: string }) {
  const { data } = await asApp(github, app).apps.getRepoInstallation(widgets);
  return asApp(github, { ...app, installationId: data.id });
}

/** A stand-in with `acme/widgets`, its pull request #1, and Octokit signed in as the main App. */
export async function setUp(options?: { enterprise?: boolean }) {
  const github = await startGitHubStandIn(options);
  onTestFinished(github.close);
  const repo = github.createRepository();
  const { pullRequest: pull, webhooks: opened } = github.openPullRequest(repo);
  return { github, repo, pull, opened, octokit: await asInstallation(github, github.credentials) };
}

export function kinds(webhooks: Webhook[]) {
  return webhooks.map(({ event, body }) => [event, body.action].filter(Boolean).join('.'));
}

export function ifNoneMatch({ headers }: { headers: { etag?: string } }) {
  return { headers: { 'if-none-match': headers.etag } };
}
