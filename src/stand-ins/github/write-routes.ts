import { z } from 'zod';
import type { ArtifactFinder } from './artifact-finder.js';
import { issueShape, pullShape } from './artifact-shapes.js';
import { artifactWebhooks, commentWebhooks, submittedWebhooks } from './artifact-webhooks.js';
import { addComment, addIssue, addPullRequest, changeBase } from './artifacts.js';
import { parseJson, type RepositoryCall, type Routes } from './call.js';
import { commentShape, inlineCommentShape, reviewShape } from './comment-shapes.js';
import { may } from './permissions.js';
import { found, unprocessable, validationFailed } from './refusal.js';
import { addReply, addReview, publishedInlineComments } from './reviews.js';
import type { Webhook } from './webhook.js';
import type { World } from './world.js';

const VERDICTS = { APPROVE: 'approved', REQUEST_CHANGES: 'changes_requested', COMMENT: 'commented' } as const;

const text = z.string().max(65_536, 'body is too long (maximum is 65536 characters)');
const title = z.string().trim().min(1).max(256);
const optionalText = text.nullish().transform((value) => value ?? '');

const newComment = z.object({ body: text.regex(/\S/, 'Body cannot be blank') });
const newIssue = z.object({ title, body: optionalText, labels: z.array(z.string()).default([]) });
const newPull = z.object({
  title,
  body: optionalText,
  head: z.string(),
  base: z.string(),
  draft: z.boolean().default(false),
});
const newReview = z.object({
  event: z.enum(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']).optional(),
  body: optionalText,
  commit_id: z.string().optional(),
  comments: z.array(newComment.extend({ path: z.string().min(1), line: z.int().positive() })).default([]),
});

/** None is idempotent: a repeated comment is a second comment. */
export function writeRoutes(
  world: World,
  finder: ArtifactFinder,
  emit: (webhooks: Webhook[]) => void,
): Routes<RepositoryCall> {
  return {
    'POST /issues': ({ repository, caller: { user }, text }) => {
      const issue = addIssue(world, repository, { ...parseJson(text, newIssue), user });
      emit(artifactWebhooks(world, issue, user, { action: 'opened' }));
      return { status: 201, body: issueShape(world, issue, 'rest') };
    },

    'POST /issues/:number/comments': (call) => {
      const artifact = finder.issue(call);
      const comment = addComment(world, artifact, call.caller.user, parseJson(call.text, newComment).body);
      emit(commentWebhooks(world, artifact, comment, 'created'));
      return { status: 201, body: commentShape(world, artifact, comment, 'rest') };
    },

    'POST /pulls': ({ repository, caller, text }) => {
      const { user } = caller;
      const { title, body, head: label, base, draft } = parseJson(text, newPull);
      const [head = '', owner = repository.owner.login] = label.split(':').reverse();
      const headRepository = world.repositories.get(`${owner}/${repository.name}`.toLowerCase());
      if (!headRepository) throw validationFailed({ resource: 'PullRequest', field: 'head', code: 'invalid' });
      // GitHub's tables do not list this need. It shows only as a failed validation.
      if (!may(caller, repository, 'contents'))
        throw validationFailed({ resource: 'PullRequest', code: 'custom', message: 'not all refs are readable' });
      const opened = addPullRequest(
        world,
        repository,
        { title, body, user, labels: [] },
        { headRepository, head, base, draft },
      );
      emit(artifactWebhooks(world, opened, user, { action: 'opened' }));
      return { status: 201, body: pullShape(world, opened, 'rest') };
    },

    'PATCH /pulls/:number': (call) => {
      const pullRequest = finder.pullRequest(call);
      const { base } = parseJson(call.text, z.strictObject({ base: z.string() }));
      const before = changeBase(world, pullRequest, base);
      const changes = { base: { ref: { from: before.branch }, sha: { from: before.sha } } };
      if (base !== before.branch)
        emit(artifactWebhooks(world, pullRequest, call.caller.user, { action: 'edited', changes }));
      return { body: pullShape(world, pullRequest, 'rest') };
    },

    // Without an event it is left pending. It answers 200, where the others answer 201.
    'POST /pulls/:number/reviews': (call) => {
      const pullRequest = finder.pullRequest(call);
      const { event, body, comments, commit_id: sha } = parseJson(call.text, newReview);
      if (event && event !== 'APPROVE' && !body && comments.length === 0)
        throw unprocessable('Review Body cannot be blank');
      const state = event ? VERDICTS[event] : 'pending';
      const review = addReview(world, pullRequest, { user: call.caller.user, state, body, comments, sha });
      emit(submittedWebhooks(world, pullRequest, review));
      return { body: reviewShape(world, pullRequest, review, 'rest') };
    },

    'POST /pulls/:number/comments/:id/replies': (call) => {
      const pullRequest = finder.pullRequest(call);
      const to = found(publishedInlineComments(pullRequest).find(({ id }) => String(id) === call.params.id));
      const reply = addReply(world, pullRequest, to, call.caller.user, parseJson(call.text, newComment).body);
      emit(submittedWebhooks(world, pullRequest, reply.review));
      return { status: 201, body: inlineCommentShape(world, pullRequest, reply, 'rest') };
    },
  };
}
