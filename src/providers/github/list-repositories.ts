import { z } from 'zod';
import { entryFor } from '../../platform/shared/repositories.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';

const repositories = z.array(z.object({ full_name: z.string(), archived: z.boolean().nullish() }));
const listing = z.object({ repositories });

const pageSize = 100;
const mostPages = 10;

export async function listRepositories(github: GitHub, owner: string): Promise<string[]> {
  const names: string[] = [];
  for (let page = 1; page <= mostPages; page++) {
    const path = `/installation/repositories?per_page=${pageSize}&page=${page}`;
    const listed = parseAnswer(listing, (await github.request({ repo: `${owner}/*`, path })).data).repositories;
    names.push(...listed.filter(({ archived }) => !archived).map(({ full_name }) => full_name));
    if (listed.length < pageSize) break;
  }
  return names.filter((name) => entryFor([`${owner}/*`], name));
}
