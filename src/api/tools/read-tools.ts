import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { codeHostOf } from '../../providers/forges.js';
import { codeProvider, trackerProvider } from '../../providers/provider.js';
import { locatePlace, locateTarget } from '../../subscriptions/locate.js';
import { readForAgent } from '../../subscriptions/read-for-agent.js';
import { refuseStrangersCommit } from '../../subscriptions/vet-commit.js';
import * as answers from '../answers.js';
import { artifactFields, artifactNamed, placeNamed, repo } from './fields.js';
import { linkFields, linksForAgent } from './links.js';
import { type Tool, tool } from './tool.js';

const checkIdHelp =
  'Give the id of a check run, as a checks notification or read_artifact shows it. A commit status or a whole workflow has only its url.';

export const readTools: Tool[] = [
  tool({
    name: 'read_artifact',
    description:
      'Read an issue or pull request as it is now: description, state, checks, unresolved review threads, and its latest 50 comments and reviews. ' +
      'A Linear issue comes with its parent, its sub-issues and its blockers. ' +
      'Links to its images work for a few minutes. It does not show the diff: use git for that.',
    input: z.object(artifactFields),
    result: answers.current.extend({
      author: z.string().optional(),
      description: z.string(),
      conversation: z.array(answers.comment.extend({ verdict: z.string().optional() })),
      omitted: z.int(),
      ...linkFields,
      unresolvedThreads: z
        .array(
          z.object({
            id: z.string(),
            url: z.string(),
            path: z.string(),
            line: z.int().nullable(),
            outdated: z.boolean(),
            answered: z.boolean(),
          }),
        )
        .optional(),
    }),
    readOnly: true,
    quotes: 'GitHub or Linear',
    async run(call) {
      const [{ db, forges }, { agent, input }] = [call.api, call];
      const target = await locateTarget(db, forges, agent, artifactNamed(input));
      return {
        ...(await readForAgent(db, forges, agent, target)),
        ...(target.provider === trackerProvider && (await linksForAgent(call, target.artifactId))),
      };
    },
  }),

  tool({
    name: 'read_check_log',
    description: "Find out why a GitHub check failed: its annotations, and the end of its job's log.",
    input: z.object({
      repo,
      checkId: z.coerce
        .string()
        .regex(/^\d{1,20}$/, checkIdHelp)
        .describe(checkIdHelp),
    }),
    result: z.object({
      name: z.string(),
      result: z.string(),
      summary: z.string().optional(),
      annotations: z.array(z.string()),
      log: z.string().nullable(),
    }),
    readOnly: true,
    quotes: 'GitHub',
    async run({ api: { db, forges }, agent, input }) {
      const place = await locatePlace(db, forges, agent, placeNamed({ ...input, provider: codeProvider }));
      const vetCommit = (sha: string): Promise<void> => refuseStrangersCommit(forges, place, sha);
      return codeHostOf(forges)
        .readCheckLog(place.repo, input.checkId, vetCommit)
        .catch((error: unknown) => {
          const isMissing = error instanceof Refusal && error.kind === 'not-found';
          throw isMissing
            ? new Refusal('invalid', `checkId: ${place.repo} has no such check run. ${checkIdHelp}`)
            : error;
        });
    },
  }),
];
