import { linearTimeoutMs, read } from './ask.js';
import type { CallLinear } from './client.js';
import { viewerQuery } from './queries.js';

export interface AppUser {
  id: string;
  /** What follows the @ in a mention of it. */
  displayName?: string;
}

/** The user that the app writes as. Linear is asked once. */
export function appUserLookup(linear: CallLinear): () => Promise<AppUser> {
  let user: AppUser | undefined;
  return async () => (user ??= (await linear(linearTimeoutMs, (api) => read(api, viewerQuery, {}))).viewer);
}
