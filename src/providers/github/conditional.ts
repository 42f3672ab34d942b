import type { z } from 'zod';
import type { Etags, Tally } from '../reader.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';

const pageSize = 100;

/** One read's requests. Its `etags` must be committed with what it saw, or a 304 would hide that. */
export class ConditionalReads {
  readonly etags: Etags = {};

  constructor(
    private readonly github: GitHub,
    private readonly repo: string,
    private readonly known: Etags,
    private readonly tally?: Tally,
  ) {}

  /** The object at `path`, remembered if it has not changed. */
  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return (await this.#fetch(path, schema, (value) => value)).kept;
  }

  /** A whole list, with unchanged pages remembered. */
  async all<Entry>(path: string, schema: z.ZodType<Entry[]>): Promise<Entry[]> {
    const entries: Entry[] = [];
    for await (const { kept } of this.#pages(path, schema, (page) => page)) entries.push(...kept);
    return entries;
  }

  /** The entries of the pages that have changed, and how many all the pages hold: in all, and by each of `tests`. */
  async changed<Entry>(
    path: string,
    schema: z.ZodType<Entry[]>,
    ...tests: ((entry: Entry) => boolean)[]
  ): Promise<{ entries: Entry[]; totals: number[] }> {
    const result = { entries: [] as Entry[], totals: [] as number[] };
    const count = (page: Entry[]): number[] => [page.length, ...tests.map((test) => page.filter(test).length)];
    for await (const { fresh = [], kept } of this.#pages(path, schema, count)) {
      result.entries.push(...fresh);
      result.totals = kept.map((onPage, index) => onPage + (result.totals[index] ?? 0));
    }
    return result;
  }

  /** A list that has its newest first, back to the page on which `isOld` holds. Unchanged pages add only a number. */
  async newest<Entry extends { number: number }>(
    path: string,
    schema: z.ZodType<Entry[]>,
    isOld: (number: number) => boolean,
  ): Promise<{ entries: Entry[]; highest: number }> {
    const result = { entries: [] as Entry[], highest: 0 };
    for await (const { fresh = [], kept } of this.#pages(path, schema, (page) => page.map(({ number }) => number))) {
      result.entries.push(...fresh);
      result.highest = Math.max(result.highest, ...kept);
      if (isOld(kept.at(-1) ?? 0)) break;
    }
    return result;
  }

  async *#pages<Entry, Kept>(
    path: string,
    schema: z.ZodType<Entry[]>,
    keep: (page: Entry[]) => Kept,
  ): AsyncGenerator<{ fresh?: Entry[]; kept: Kept }> {
    for (let page = 1, more = true; more; page++) {
      const fetched = await this.#fetch(
        `${path}${path.includes('?') ? '&' : '?'}per_page=${pageSize}&page=${page}`,
        schema,
        keep,
      );
      yield fetched;
      more = fetched.more;
    }
  }

  async #fetch<Value, Kept>(
    path: string,
    schema: z.ZodType<Value>,
    keep: (value: Value) => Kept,
  ): Promise<{ fresh?: Value; kept: Kept; more: boolean }> {
    const { github, repo, tally } = this;
    const known = this.known[path];
    const { status, data, headers } = await github.request({
      repo,
      path: `/repos/${repo}${path}`,
      etag: known?.etag,
      tally,
    });
    if (status === 304 && known) {
      this.etags[path] = known;
      return { kept: known.kept as Kept, more: known.more };
    }
    const fresh = parseAnswer(schema, data);
    // A full last page goes on answering 304 after another has appeared behind it.
    const more = String(headers.link).includes('rel="next"') || (Array.isArray(fresh) && fresh.length >= pageSize);
    const kept = keep(fresh);
    if (headers.etag) this.etags[path] = { etag: String(headers.etag), kept, more };
    return { fresh, kept, more };
  }
}
