// Where the visitor stands in for a person in Linear or on GitHub. Each form leads on to the topic that it stirs.
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import express, { Router } from 'express';
import { z } from 'zod';
import { messageOf } from '../platform/failures.js';
import { outsideText, parseOrRefuse } from '../platform/fields.js';
import type { Teardown } from '../platform/teardown.js';
import type { ArtifactView } from '../stand-ins/github/stand-in.js';
import { listenOnLoopback } from '../stand-ins/listen-on-loopback.js';
import type { Stage } from './stage.js';
import { deskPage } from './visitor-desk-page.js';

const issueForm = z.object({ title: z.string().trim().min(1).max(200), description: outsideText });
const reviewForm = z.object({ verdict: z.enum(['commented', 'changes_requested', 'approved']), body: outsideText });

/** Returns the page's address, which no other site can guess. */
export async function openVisitorDesk(stage: Stage, teardown: Teardown): Promise<string> {
  const { url, linear, github, manager, repository } = stage;
  let pull: ArtifactView | undefined;

  async function delegate(form: unknown): Promise<string> {
    const webhook = linear.delegate(linear.createIssue(parseOrRefuse(issueForm, form)), { by: 'Visitor' });
    await stage.fromLinear([webhook]);
    // The link that Linear would show as "Open in Doorsill".
    for (const deadline = Date.now() + 10_000; Date.now() < deadline; await setTimeout(50)) {
      const [link] = linear.session(webhook.sessionId).externalUrls;
      if (link) return link.url;
    }
    return `${url}/`;
  }

  /** The story's pull request is merged and its topic stopped, so this is another that the Manager watches. */
  async function review(form: unknown): Promise<string> {
    const given = parseOrRefuse(reviewForm, form);
    pull ??= github.openPullRequest(repository.name, { title: 'Show prices with tax', by: 'alice' }).pullRequest;
    const { repo, number } = pull;
    const { topicId } = await manager.subscribe({ provider: 'github', repo, number, kind: 'pull_request' });
    await stage.fromGitHub(github.review(pull, { ...given, by: 'pat' }));
    return `${url}/topics/${topicId}`;
  }

  const routes = Router().get('/', (_request, response) => void response.send(deskPage));
  for (const [name, act] of Object.entries({ delegate, review })) {
    routes.post(`/${name}`, express.urlencoded(), (request, response) =>
      act(request.body).then(
        (next) => response.redirect(303, next),
        (error: unknown) => void response.status(400).type('text').send(messageOf(error)),
      ),
    );
  }
  const path = `/${randomUUID().slice(0, 8)}/`;
  const server = await listenOnLoopback(express().use(path, routes));
  teardown.add(server.close);
  return server.url + path;
}
