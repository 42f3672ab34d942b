import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { stamp } from '../stamp.js';
import type { ForgeWriter, Write, WriteRequest, Written } from '../writer.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import { ownershipCheck } from './identity.js';
import { locatePlace } from './locate.js';
import { artifactId, writerOf } from './normalise.js';
import * as shapes from './shapes.js';

/** What issues, pull requests, comments and reviews have in common. */
const made = shapes.issue.pick({ html_url: true, user: true, body: true }).extend({ number: z.number().optional() });
type Made = z.output<typeof made>;
const threaded = z.object({ id: shapes.id, in_reply_to_id: shapes.id.nullish(), pull_request_url: z.string() });

/** What to do about a refusal, by GitHub's words for it. */
const advice: [WriteRequest['make'], RegExp, string][] = [
  [
    'pull_request',
    /\bhead\b|no commits between/i,
    'Push the head branch first, with at least one commit that the base lacks.',
  ],
  ['review', /\b(line|path|diff|position)\b/i, 'Inline comments must be on lines of the diff.'],
  ['review', /your own/i, 'If the pull request is your own, the verdict can only be "comment".'],
];

/** GitHub lets no author judge its own pull request, so `reviewer` can be another App. */
export function createGitHubWriter(github: GitHub, reviewer: GitHub): ForgeWriter {
  const actors = {
    github: { as: github, isOurs: ownershipCheck(github) },
    reviewer: { as: reviewer, isOurs: ownershipCheck(reviewer) },
  };
  const actorFor = ({ make }: WriteRequest): typeof actors.github =>
    make === 'review' ? actors.reviewer : actors.github;
  const list = (request: WriteRequest, path: string): Promise<Made[]> =>
    new ConditionalReads(actorFor(request).as, request.repo, {}).all(path, z.array(made));

  async function alreadyOpen({ id, request }: Write): Promise<Written | undefined> {
    const [open] = request.make === 'pull_request' ? await list(request, pullsPath(request, 'open')) : [];
    // An attempt that overlaps this one may have opened it.
    return open && { ...written(request, open), ...(writerOf(open).marker !== id && { existed: true }) };
  }

  /** GitHub takes no reply to a reply, which is often the comment that an agent has just heard. */
  async function underFirstComment(request: WriteRequest): Promise<WriteRequest> {
    if (request.make !== 'comment' || !request.replyTo) return request;
    const reads = new ConditionalReads(github, request.repo, {});
    const named = await reads.get(`/pulls/comments/${request.replyTo}`, threaded).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.kind === 'not-found')) throw error;
    });
    if (named?.pull_request_url.endsWith(`/${request.on.number}`))
      return { ...request, replyTo: named.in_reply_to_id ?? named.id };
    throw new Refusal(
      'invalid',
      'replyTo: It is no inline comment of this pull request. Leave it out for a plain comment.',
    );
  }

  return {
    // GitHub ends any request after ten seconds, and its lists can lag a little.
    settleMs: 12_000,

    locatePlace: (repo) => locatePlace(github, repo),

    async find({ id, request }, since) {
      for (const entry of await list(request, listPath(request, since))) {
        const by = writerOf(entry);
        if (by.marker === id && (await actorFor(request).isOurs(request.repo, by))) return written(request, entry);
      }
      return undefined;
    },

    async create(write, claim) {
      const { request } = write;
      const { repo } = request;
      const open = await alreadyOpen(write);
      if (open) return open;
      const [path, body] = creation({ ...write, request: await underFirstComment(request) });
      const notAfter = await claim();
      try {
        const { data } = await actorFor(request).as.request({
          repo,
          method: 'POST',
          path: `/repos/${repo}${path}`,
          body,
          notAfter,
        });
        return written(request, parseAnswer(made, data));
      } catch (error) {
        if (!(error instanceof Refusal) || error.kind === 'forbidden') throw error;
        // Another write can have opened it since we looked.
        const opened = await alreadyOpen(write);
        if (opened) return opened;
        const fitting = advice.filter(([make, cause]) => make === request.make && cause.test(error.message));
        throw new Refusal('invalid', [error.message, ...fitting.map(([, , what]) => what)].join(' '));
      }
    },
  };
}

function creation({ id, agent, request }: Write): [path: string, body: object] {
  const body = stamp(request.body, agent, id);
  switch (request.make) {
    case 'issue':
      return ['/issues', { title: request.title, body }];
    case 'pull_request':
      return ['/pulls', { title: request.title, body, head: request.head, base: request.base, draft: request.draft }];
    case 'comment': {
      const { on, replyTo } = request;
      return [replyTo ? `/pulls/${on.number}/comments/${replyTo}/replies` : `/issues/${on.number}/comments`, { body }];
    }
    case 'review': {
      const comments = request.comments.map((comment) => ({ ...comment, body: stamp(comment.body, agent, id) }));
      return [`/pulls/${request.on.number}/reviews`, { event: request.verdict.toUpperCase(), body, comments }];
    }
  }
}

function listPath(request: WriteRequest, asked: Date): string {
  // An hour early, for the difference between our clock and GitHub's.
  const since = new Date(asked.getTime() - 3_600_000).toISOString();
  switch (request.make) {
    case 'issue':
      return `/issues?state=all&since=${encodeURIComponent(since)}`;
    case 'pull_request':
      return pullsPath(request, 'all');
    case 'comment':
      return `/${request.replyTo ? 'pulls' : 'issues'}/${request.on.number}/comments`;
    case 'review':
      return `/pulls/${request.on.number}/reviews`;
  }
}

/** Without the owner, GitHub ignores `head` and lists everything. */
function pullsPath({ repo, head, base }: { repo: string; head: string; base: string }, state: string): string {
  return `/pulls?${new URLSearchParams({ state, head: `${repo.split('/')[0]}:${head}`, base }).toString()}`;
}

function written(request: WriteRequest, { html_url: url, number = 0 }: Made): Written {
  if ('on' in request) return { ...request.on, url };
  return { kind: request.make, number, artifactId: artifactId(request.placeId, number), url };
}
