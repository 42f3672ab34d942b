import { z } from 'zod';
import { resolveThread } from '../../subscriptions/review-threads.js';
import { findStackedBase } from '../../turns/stacked-base.js';
import * as answers from '../answers.js';
import { wake } from '../wake.js';
import { Refusal } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import { codeProvider } from '../../providers/provider.js';
import { locateArtifact, locatePlace } from '../../subscriptions/locate.js';
import { branchName, prose } from '../schemas.js';
import { artifactFields, artifactNamed, placeNamed, repeatable, repo } from './fields.js';
import { findHead } from './find-head.js';
import { linkedIssue, locateLinks } from './links.js';
import { type Tool, tool } from './tool.js';
import { beginWrite, writeResult } from './write.js';

/** GitHub's limit, less room for the stamp. */
const bodyLimit = 65_000;
const body = prose(bodyLimit).describe('Markdown. Doorsill adds a line that names you.');
const optionalBody = z.string().max(bodyLimit).pipe(outsideText).default('').describe('Markdown.');
const title = prose(256);

export const writeTools: Tool[] = [
  tool({
    name: 'create_issue',
    description: 'Open an issue on GitHub or Linear. You become its owner, and hear of all that happens on it.',
    input: z.object({
      repo,
      title,
      body: optionalBody,
      project: z.guid().optional().describe("A Linear project's UUID."),
      parent: linkedIssue.optional().describe('On Linear: the issue that it is a sub-issue of, such as ENG-1.'),
      blockedBy: z
        .array(linkedIssue, 'Give a list such as ["ENG-2", "ENG-3"].')
        .max(50)
        .optional()
        .describe('On Linear: the issues that must be done first, such as ["ENG-2"].'),
      ...repeatable,
    }),
    result: writeResult,
    async run(call) {
      const { api, agent, input } = call;
      const named = placeNamed(input);
      const write = await beginWrite(call, named.provider);
      const { provider, repo, id } = await locatePlace(api.db, api.forges, agent, named);
      const misplaced = (['project', 'parent', 'blockedBy'] as const).find((field) => input[field]?.length);
      if (provider === 'github' && misplaced)
        throw new Refusal('invalid', `${misplaced}: It is for Linear. Leave it out.`);
      return write({
        make: 'issue',
        provider,
        repo,
        placeId: id,
        title: input.title,
        body: input.body,
        project: input.project,
        ...(await locateLinks(call, input)),
      });
    },
  }),

  tool({
    name: 'create_comment',
    description:
      'Comment on an issue or pull request, or reply in a thread of one. You then hear of all that happens on it. ' +
      'To answer a Linear session, or a mention on GitHub, do not use this: your final reply goes there by itself.',
    input: z.object({
      ...artifactFields,
      body,
      replyTo: z.coerce
        .string()
        .regex(/^(inline\/)?[\w-]{1,64}$/)
        .optional()
        .describe('The id of an inline review comment, such as inline/123, or of a Linear comment.'),
      ...repeatable,
    }),
    result: writeResult,
    async run(call) {
      const { api, agent, input } = call;
      const wanted = artifactNamed(input);
      const write = await beginWrite(call, wanted.provider);
      const { provider, repo, artifactId, kind, number } = await locateArtifact(api.db, api.forges, agent, wanted);
      const replyTo = input.replyTo?.replace('inline/', '');
      if (provider === 'github' && replyTo && kind !== 'pull_request') {
        throw new Refusal('invalid', 'replyTo: A GitHub issue has no threads. Leave it out.');
      }
      return write({
        make: 'comment',
        provider,
        repo,
        on: { artifactId, kind, number },
        body: input.body,
        replyTo,
      });
    },
  }),

  tool({
    name: 'resolve_thread',
    description:
      'Mark a review thread of a pull request as resolved, when you have done what it asks and have replied there. ' +
      'Leave it open if you disagree, or have asked something back.',
    input: z.object({
      repo: artifactFields.repo,
      number: artifactFields.number,
      thread: z.coerce
        .string()
        .regex(/^(inline\/)?\d{1,20}$/, 'Give its id from read_artifact, such as inline/123.')
        .describe('The id of its first comment, such as inline/123.'),
    }),
    result: answers.nothing,
    async run({ api, agent, input }) {
      const pull = await locateArtifact(api.db, api.forges, agent, artifactNamed({ ...input, kind: 'pull_request' }));
      const id = `inline/${input.thread.replace('inline/', '')}`;
      await wake(api, { topicIds: await resolveThread(api.db, api.forges, agent, { pull, id }) });
      return {};
    },
  }),

  tool({
    name: 'create_pull_request',
    description:
      'Open a pull request from a branch that you have already pushed. If one is open from it, that one is returned. ' +
      'Its reviews and check results then come as new turns, so end your turn and do not poll. A person merges it.',
    input: z.object({
      title,
      body: optionalBody,
      repo: repo.optional().describe('owner/name. Leave it out if this topic has only one repository.'),
      head: branchName.optional().describe("The branch with your commits. Leave it out for this topic's branch there."),
      base: branchName
        .optional()
        .describe("Leave it out for the repository's default branch, or the one that you are stacked on."),
      draft: z.boolean().default(false),
      ...repeatable,
    }),
    result: writeResult,
    async run(call) {
      const { title, body, draft } = call.input;
      const write = await beginWrite(call, codeProvider);
      const { place, head } = await findHead(call);
      const stacked = call.topicId && (await findStackedBase(call.api.db, call.topicId, place.repo));
      const base = call.input.base ?? (stacked || undefined) ?? place.defaultBranch ?? 'main';
      return write({
        make: 'pull_request',
        provider: codeProvider,
        repo: place.repo,
        placeId: place.id,
        title,
        body,
        head,
        base,
        draft,
      });
    },
  }),

  tool({
    name: 'create_review',
    description:
      'Review a pull request, with comments on lines of its diff if you like. You then hear of all that happens on it. You cannot approve your own.',
    input: z.object({
      repo: artifactFields.repo,
      number: artifactFields.number,
      verdict: z.enum(['approve', 'request_changes', 'comment'], 'Say "approve", "request_changes" or "comment".'),
      body: optionalBody,
      comments: z
        .array(
          z.object({
            path: prose(1000),
            line: z.coerce.number().int().positive().describe('In the new version of the file.'),
            body,
          }),
        )
        .max(50)
        .default([]),
      ...repeatable,
    }),
    result: writeResult,
    async run(call) {
      const { api, agent, input } = call;
      const { verdict, body, comments } = input;
      if (verdict !== 'approve' && body.trim() === '' && comments.length === 0) {
        throw new Refusal('invalid', 'body: Only an approval can be empty. Say what you found.');
      }
      const wanted = artifactNamed({ ...input, kind: 'pull_request' });
      const write = await beginWrite(call, wanted.provider);
      const { provider, repo, artifactId, kind, number } = await locateArtifact(api.db, api.forges, agent, wanted);
      return write({ make: 'review', provider, repo, on: { artifactId, kind, number }, verdict, body, comments });
    },
  }),
];
