import { figuresLegend, figureWords, waitingWords } from '../platform/shared/insight-words.js';
import {
  type FigureName,
  figureNames,
  type Figures,
  figures,
  type InsightsQuery,
  type InsightTopics,
} from '../platform/shared/insights.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, tableText } from './print.js';
import { asTime } from './usage.js';

export async function insights({
  json,
  topics,
  ...flags
}: OutputFlags & InsightsQuery & { topics?: FigureName }): Promise<void> {
  const query = { ...flags, since: asTime(flags.since), until: asTime(flags.until) };
  if (topics) return listTopics(topics, query, { json });
  const answer = await callServer((client) => client.readInsights(query));
  const { since, until, total, byAgent, byRepo } = answer;
  const row = (name: string, of: Figures): string[] => [name, ...figureNames.map((figure) => figureWords(of, figure))];
  const table = tableText([
    ['', ...figureNames.map((name) => figures[name].label.toUpperCase())],
    row('In all', total),
    ...byAgent.map((one) => row(`@${one.agent}`, one)),
    ...byRepo.map((one) => row(one.repo ?? 'No repository', one)),
  ]);
  print(answer, { json }, `From ${since} until ${until}\n\n${table}\n\n${waitingWords(total)}\n${figuresLegend}`);
}

async function listTopics(figure: FigureName, query: InsightsQuery, flags: OutputFlags): Promise<void> {
  const read = (offset: number): Promise<InsightTopics> =>
    callServer((client) => client.listInsightTopics({ ...query, figure, limit: 500, offset }));
  const answer = await read(0);
  for (let offset = 500; offset < answer.count; offset += 500) answer.topics.push(...(await read(offset)).topics);
  const { topics, count } = answer;
  const { label, counted } = figures[figure];
  const table = tableText([
    ['TOPIC', label.toUpperCase(), 'AGENTS', 'TITLE'],
    ...topics.map((topic) => [topic.name, figureWords(topic, figure), topic.agents.join(', '), topic.title ?? '']),
  ]);
  print(answer, flags, `${counted}\n\n${count === 0 ? 'No topic counts in that time.' : table}`);
}
