import { z } from 'zod';
import type { Member } from '../container.js';
import type { Tally } from '../reader.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { memberOf } from './normalise.js';
import { pullRequest } from './shapes.js';

const page = z.array(pullRequest);
const pageSize = 100;

interface Repository {
  id: string;
  full_name: string;
}

export async function openPullsFrom(github: GitHub, repo: Repository, branch: string): Promise<Member[]> {
  const query = new URLSearchParams({ state: 'open', head: `${repo.full_name.split('/')[0]}:${branch}` });
  const { data } = await github.request({
    repo: repo.full_name,
    path: `/repos/${repo.full_name}/pulls?${query.toString()}`,
  });
  return parseAnswer(page, data).map((pull) => memberOf(repo, pull));
}

/** Open or not, and perhaps some older ones. */
export async function pullsOpenedSince(
  github: GitHub,
  repo: Repository,
  since: number,
  tally: Tally,
): Promise<Member[]> {
  const members: Member[] = [];
  for (let number = 1; ; number++) {
    const path = `/repos/${repo.full_name}/pulls?state=all&sort=created&direction=desc&per_page=${pageSize}&page=${number}`;
    const pulls = parseAnswer(page, (await github.request({ repo: repo.full_name, path, tally })).data);
    members.push(...pulls.map((pull) => memberOf(repo, pull)));
    if (pulls.length < pageSize || (members.at(-1)?.description.at ?? 0) < since) return members;
  }
}
