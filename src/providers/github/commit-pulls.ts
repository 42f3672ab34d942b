import { z } from 'zod';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import * as shapes from './shapes.js';

const pulls = z.array(shapes.pullRequest);

/** GitHub names none for a fork's commit, so that is looked for among the heads of the latest hundred. */
export async function pullsOfCommit(github: GitHub, repo: string, sha: string): Promise<shapes.PullRequest[]> {
  const list = async (path: string): Promise<shapes.PullRequest[]> =>
    parseAnswer(pulls, (await github.request({ repo, path: `/repos/${repo}${path}` })).data);
  const named = await list(`/commits/${sha}/pulls`);
  if (named.length > 0) return named;
  return (await list('/pulls?state=all&sort=updated&direction=desc&per_page=100')).filter(
    ({ head }) => head.sha === sha,
  );
}
