import { z } from 'zod';
import { slicePage } from '../platform/postgres/pages.js';
import { type List, type ListPath, lists, type Page, type PageRequest } from '../platform/shared/lists.js';
import type { CallerFor } from './callers.js';
import type { Call, Route } from './route.js';
import { pageSize } from './schemas.js';

type Shared = 'summary' | 'access' | 'takesTopicToken' | 'params';

interface ListRoute<Access extends keyof CallerFor, Params, Filters, Item> extends Pick<Route<Access, Params>, Shared> {
  on: `GET ${ListPath}`;
  filters?: z.ZodType<Filters> & { shape: z.ZodRawShape };
  item: z.ZodType<Item>;
  /** Other fields of the answer, which `read` gives beside the page. */
  beside?: z.ZodRawShape;
  /** The page that the query asks for, or else the whole list, which is then cut to that. */
  read(
    this: void,
    call: Call<Access, Params, Filters & PageRequest, unknown>,
  ): Promise<Page<NoInfer<Item>> | NoInfer<Item>[]>;
}

/** A route that takes `limit` and `page`, and answers with its items and a `nextPage`. */
export function listRoute<Access extends keyof CallerFor, Params, Filters, Item>({
  filters,
  item,
  beside,
  read,
  ...shared
}: ListRoute<Access, Params, Filters, Item>): Route {
  const { field, usual, most }: List = lists[shared.on.replace('GET ', '') as ListPath];
  return {
    ...shared,
    query: z.object({
      ...filters?.shape,
      limit: usual
        ? pageSize(usual, most)
        : z.coerce.number().int().min(1).max(most).optional().describe('Left out, the answer has them all.'),
      page: z.string().max(2000).optional().describe('The nextPage of the last answer.'),
    }),
    answer: z.object({ [field]: z.array(item), ...beside, nextPage: z.string().nullable() }),
    async handle(call: Parameters<typeof read>[0]) {
      const found = await read(call);
      const { items, ...rest } = Array.isArray(found) ? slicePage(found, call.query) : found;
      return { [field]: items, ...rest };
    },
  };
}
