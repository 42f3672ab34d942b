import { namedAgent } from '../../accounts/agents.js';
import { topicTitleSql } from '../../conversations/topic-title.js';
import type { Queryable } from '../../platform/postgres/database.js';
import {
  type FigureName,
  type Figures,
  type Insights,
  type InsightsQuery,
  type InsightTopics,
  type InsightTopicsQuery,
  withoutRepo,
} from '../../platform/shared/insights.js';
import { distinctRepos, isSameRepo } from '../../platform/shared/repositories.js';
import type { Fact, Span } from './fact.js';
import { readFacts, readWaitsRecordedFrom } from './facts.js';
import { periodOf, spanOf, stepsOf } from './period.js';
import { tally } from './tally.js';

export async function readInsights(db: Queryable, query: InsightsQuery): Promise<Insights> {
  const { span, facts, count } = await select(db, query);
  const byAgent = groupBy(facts, ({ agent }) => [agent]);
  const byRepo = groupBy(facts, reposOf).filter(([repo]) => !query.repo || isSameRepo(repo, query.repo));
  return {
    ...periodOf(span),
    total: count(facts),
    byAgent: byAgent.map(([agent, own]) => ({ agent, ...count(own) })).sort(busiestFirst),
    byRepo: byRepo
      .map(([repo, own]) => ({ repo: repo === withoutRepo ? null : repo, ...count(own) }))
      .sort(busiestFirst),
    series: stepsOf(span).map((step) => ({ ...periodOf(step), ...count(facts, step) })),
  };
}

/** Whether a fact goes into each figure. */
const feeds: Record<FigureName, (fact: Fact) => boolean> = {
  workTaken: ({ kind }) => kind === 'taken',
  pullRequestsOpened: ({ kind }) => kind === 'opened',
  pullRequestsMerged: ({ kind }) => kind === 'merged',
  pullRequestsClosed: ({ kind }) => kind === 'closed',
  secondsToFirstPullRequest: (fact) => fact.kind === 'opened' && fact.seconds !== null,
  secondsToMerge: (fact) => fact.kind === 'merged' && fact.seconds !== null,
  secondsWaitingForPeople: ({ kind }) => kind === 'waited',
  turnsPerMerge: ({ kind }) => kind === 'merged',
  costPerMergeUsd: ({ kind }) => kind === 'merged',
  costUsd: ({ kind }) => kind === 'spent',
};

/** The topics behind a figure: the greatest first, and then the latest. */
export async function readInsightTopics(
  db: Queryable,
  { figure, limit, offset, ...query }: InsightTopicsQuery & { limit: number; offset: number },
): Promise<InsightTopics> {
  const { facts, count } = await select(db, query);
  const found = groupBy(facts, ({ topicId }) => [topicId])
    .flatMap(([id, own]) => {
      const counted = own.filter(feeds[figure]);
      const at = counted.reduce((latest, fact) => Math.max(latest, fact.at), 0);
      const agents = [...new Set(counted.map(({ agent }) => agent))].sort();
      return counted.length === 0 ? [] : { at, topic: { id, agents, ...count(own) } };
    })
    .sort((one, other) => (other.topic[figure] ?? -1) - (one.topic[figure] ?? -1) || other.at - one.at);
  const page = found.slice(offset, offset + limit).map(({ topic }) => topic);
  const { rows } = await db.query<{ id: string; name: string; title: string | null }>(
    `SELECT id, name, ${topicTitleSql} AS title FROM topics WHERE id = ANY ($1)`,
    [page.map(({ id }) => id)],
  );
  const topics = page.flatMap((topic) => rows.filter(({ id }) => id === topic.id).map((row) => ({ ...row, ...topic })));
  return { topics, count: found.length };
}

async function select(
  db: Queryable,
  query: InsightsQuery,
): Promise<{ span: Span; facts: Fact[]; count: (facts: Fact[], within?: Span) => Figures }> {
  const { agent, repo } = query;
  const span = spanOf(query, Date.now());
  if (agent) await refuseIfNeverKnown(db, agent);
  const [facts, recordedFrom] = [await readFacts(db, span, agent), await readWaitsRecordedFrom(db)];
  return {
    span,
    facts: facts.filter((fact) => !repo || reposOf(fact).some((name) => isSameRepo(name, repo))),
    count: (some, within = span) => tally(some, within, recordedFrom),
  };
}

/** A removed agent keeps its figures. */
async function refuseIfNeverKnown(db: Queryable, handle: string): Promise<void> {
  const { rowCount } = await db.query(`SELECT FROM accounts WHERE handle = $1 AND kind = 'agent'`, [handle]);
  if (rowCount === 0) await namedAgent(db, handle, 'agent');
}

const reposOf = ({ repos }: Fact): string[] => (repos.length > 0 ? distinctRepos(repos) : [withoutRepo]);

const busiestFirst = (one: Figures, other: Figures): number =>
  Number(other.pullRequestsMerged) - Number(one.pullRequestsMerged) || Number(other.workTaken) - Number(one.workTaken);

/** In order of name. Names that differ only in letter case are one group. */
function groupBy(facts: Fact[], namesOf: (fact: Fact) => string[]): [string, Fact[]][] {
  const groups = new Map<string, [string, Fact[]]>();
  for (const fact of facts) {
    for (const name of namesOf(fact)) {
      const group = groups.get(name.toLowerCase()) ?? [name, []];
      // The same spelling stands for the group, in whatever order the facts came.
      if (name > group[0]) group[0] = name;
      group[1].push(fact);
      groups.set(name.toLowerCase(), group);
    }
  }
  return [...groups.values()].sort(([one], [other]) => (one < other ? -1 : 1));
}
