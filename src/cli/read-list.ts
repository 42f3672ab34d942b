import type { ItemOf, ListPath, ListQuery } from '../client/index.js';
import { callServer } from './call-server.js';
import type { OutputFlags } from './print.js';

export interface ListFlags extends OutputFlags {
  limit: number;
  all?: boolean;
}

/** As many as the flags ask for. If there are more, it says so on standard error, after the command's own output. */
export async function readList<Path extends ListPath>(
  path: Path,
  query: ListQuery<Path>,
  { limit, all }: ListFlags,
): Promise<ItemOf<Path>[]> {
  const { items, nextPage } = await callServer((client) =>
    client.list(path, { ...query, limit: all ? undefined : limit }),
  );
  if (nextPage) sayThereAreMore(limit);
  return items;
}

export function sayThereAreMore(shown: number): void {
  process.once('exit', () => console.error(`There are more than these ${shown}. Use --limit or --all.`));
}
