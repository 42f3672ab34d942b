import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { githubOf } from '../../forge/forges.js';
import { locatePlace, locateTarget } from '../../subscriptions/locate.js';
import { readForAgent } from '../../subscriptions/read-for-agent.js';
import { refuseStrangersCommit } from '../../subscriptions/vet-commit.js';
import { readCheckLog } from '../../providers/github/check-log.js';
import * as answers from '../answers.js';
import { artifactFields, artifactNamed, placeNamed, repo } from './fields.js';
import { type Tool, tool } from './tool.js';

const checkIdHelp =
  'Give the id of a check run, as a checks notification or read_artifact shows it. A commit status has only its url.';

export const readTools: Tool[] = [
  tool({
    name: 'read_artifact',
    description:
      'Read an issue or pull request as it is now: description, state, checks, and its latest 50 comments and reviews. ' +
      'It does not show the diff: use git for that.',
    input: z.object(artifactFields),
    result: answers.current.extend({
      author: z.string().optional(),
      description: z.string(),
      conversation: z.array(answers.comment.extend({ verdict: z.string().optional() })),
      omitted: z.int(),
    }),
    readOnly: true,
    quotes: 'GitHub or Linear',
    async run({ api: { db, forges }, agent, input }) {
      return readForAgent(db, forges, await locateTarget(db, forges, agent, artifactNamed(input)));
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
      const place = await locatePlace(db, forges, agent, placeNamed({ ...input, provider: 'github' }));
      const vetCommit = (sha: string): Promise<void> => refuseStrangersCommit(forges, place, sha);
      return readCheckLog(githubOf(forges), place.repo, input.checkId, vetCommit).catch((error: unknown) => {
        const isMissing = error instanceof Refusal && error.kind === 'not-found';
        throw isMissing
          ? new Refusal('invalid', `checkId: ${place.repo} has no such check run. ${checkIdHelp}`)
          : error;
      });
    },
  }),
];
