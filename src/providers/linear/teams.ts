import { z } from 'zod';
import { teamKeySchema } from '../reference.js';
import { linearTimeoutMs, read } from './ask.js';
import type { CallLinear } from './client.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import { type Page, pageOf } from './shapes.js';

const teamsQuery = query(
  `query Teams($after: String) { teams(first: 250, after: $after) { nodes { key } ${pageInfo} } }`,
  z.object({ teams: pageOf(z.object({ key: teamKeySchema })) }),
);

/** Linear hides the teams that the app cannot reach, so only a person can tell that one is missing. */
export const howToGrantTeams: string =
  "A private team must be granted: as a Linear admin, add it on the app's page, under Settings, Applications.";

/** The keys of the teams whose issues the app can read, in order. */
export async function readTeamKeys(linear: CallLinear): Promise<string[]> {
  const page = async (after?: string): Promise<Page<{ key: string }>> =>
    (await linear(linearTimeoutMs, (api) => read(api, teamsQuery, { after }))).teams;
  return (await withLaterPages(await page(), page)).map(({ key }) => key).sort();
}

export function describeTeams(keys: string[]): string {
  if (keys.length === 0) return 'The app can reach no team, so nothing can be delegated to it.';
  return `The app can reach ${keys.length === 1 ? '1 team' : `${keys.length} teams`}: ${keys.join(', ')}.`;
}
