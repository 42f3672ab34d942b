import type { AskLinear } from './ask.js';
import { viewerQuery } from './queries.js';

/** The ID of the user that the app writes as. It never changes, so Linear is asked once. */
export function appUserLookup(ask: AskLinear): () => Promise<string> {
  let id: string | undefined;
  return async () => (id ??= (await ask(viewerQuery, {})).viewer.id);
}
