// What the page shows is all in its address, so that Back, a reload and a shared link show the same.
import { useLocation, useSearchParams } from 'wouter';
import { type FigureName, figureNames, type InsightsQuery } from '../../platform/shared/insights.js';

const dayMs = 86_400_000;
const scopeKeys = ['agent', 'repo', 'since', 'until'] as const;

/** Days of UTC, as YYYY-MM-DD. Both are included. */
export type Days = { from: string; to: string };

const dayAt = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const lastDays = (count: number): Days => ({
  from: dayAt(Date.now() - (count - 1) * dayMs),
  to: dayAt(Date.now()),
});

export function monthDays(monthsBack: number): Days {
  const [year, month] = [new Date().getUTCFullYear(), new Date().getUTCMonth() - monthsBack];
  return { from: dayAt(Date.UTC(year, month)), to: dayAt(Date.UTC(year, month + 1, 0)) };
}

export interface View {
  filters: Days & { agent: string; repo: string };
  /** Undefined while the days make no period. */
  query: InsightsQuery | undefined;
  /** The figure whose topics are listed, and the row or the step of a chart that it is from. */
  opened: { figure: FigureName; scope: InsightsQuery } | undefined;
  filter: (change: Partial<View['filters']>) => void;
  linkTo: (figure: FigureName, scope?: InsightsQuery) => string;
  close: () => void;
}

export function useView(): View {
  const [params] = useSearchParams();
  const [path, navigate] = useLocation();
  const given = Object.entries(Object.fromEntries(params)).filter(([key]) => !key.startsWith('topics'));
  const filters = { ...lastDays(30), agent: '', repo: '', ...Object.fromEntries(given) };
  const address = (more: Record<string, string>): string =>
    `${path}?${String(new URLSearchParams({ ...Object.fromEntries(given), ...more }))}`;
  const figure = figureNames.find((name) => name === params.get('topics'));
  const scope = scopeKeys.flatMap((key) => params.getAll(`topics.${key}`).map((value) => [key, value] as const));
  return {
    filters,
    query: queryOf(filters),
    opened: figure && { figure, scope: Object.fromEntries(scope) },
    filter: (change) => navigate(address(change), { replace: true }),
    linkTo: (topics, within = {}) =>
      address({
        topics,
        ...Object.fromEntries(Object.entries(within).map(([key, value]) => [`topics.${key}`, value])),
      }),
    close: () => navigate(address({}), { replace: true }),
  };
}

function queryOf({ from, to, agent, repo }: View['filters']): InsightsQuery | undefined {
  const [since, last] = [Date.parse(from), Date.parse(to)];
  if (!(since >= 0 && since <= last)) return undefined;
  const [start, end] = [new Date(since).toISOString(), new Date(last + dayMs).toISOString()];
  return { since: start, until: end, agent: agent || undefined, repo: repo || undefined };
}

const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

export function periodWords({ since, until }: { since: string; until: string }): string {
  return days.formatRange(Date.parse(since), Date.parse(until) - 1);
}
